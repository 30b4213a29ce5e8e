import { hasBody, pathFields } from "../../api/contract/operation.ts";
import type { Arguments, JsonOperation, OperationName, Output } from "../../api/contract/operations.ts";
import routes from "../../api/contract/routes.derived.ts";
import { saveFile } from "../ui/bytes.ts";
import { reachSignedIn } from "./session.ts";

export function send<Name extends OperationName>(
  name: Name,
  input: Arguments<Name>,
  options: RequestInit = {},
): Promise<Response> {
  const route = routes[name];
  const values: Record<string, unknown> = input;
  const path = route.path.replace(/\{(\w+)\}/g, (_, field) => encodeURIComponent(String(values[field])));
  const inPath = [...pathFields(route), route.rawBody?.field];
  const rest = Object.entries(values).filter(([field, value]) => value !== undefined && !inPath.includes(field));
  const { method } = route;
  if (!hasBody(route))
    return reachSignedIn(`${path}?${new URLSearchParams(rest.map(([field, value]) => [field, String(value)]))}`, {
      method,
      ...options,
    });
  const body = JSON.stringify(Object.fromEntries(rest));
  return reachSignedIn(path, { method, body, headers: { "content-type": "application/json" }, ...options });
}

export async function call<Name extends JsonOperation>(
  name: Name,
  input: Arguments<Name>,
  options?: RequestInit,
): Promise<Output<Name>> {
  return (await send(name, input, options)).json();
}

export async function download<Name extends OperationName>(
  fileName: string,
  name: Name,
  input: Arguments<Name>,
): Promise<void> {
  saveFile(fileName, await (await send(name, input)).blob());
}
