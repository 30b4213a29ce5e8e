import type * as z from "zod";

/** `session` operations concern the bridge itself; the other two are the levels that the user grants. */
export type Access = "read" | "control" | "session";

export interface Operation {
  summary: string;
  description?: string;
  group: string;
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** Each `{name}` is a field of `input`. The other fields travel in the body of a POST or PATCH, else in the query. */
  path: string;
  status?: 201;
  access: Access;
  /** Fields that, when true, raise `access` to `control`. */
  controlWith?: readonly string[];
  /** False when it needs control but leaves no page in which to say who is driving. */
  drives?: false;
  /** The field that holds the URL that it goes to, whose site the activity log and the popup name. */
  site?: string;
  runs: "bridge" | "browser";
  input: z.ZodObject;
  output: z.ZodType;
  /** The content type of an answer that is a download or a stream, and not `output` as JSON. */
  produces?: string;
  /** Input that runs as it stands. Swagger UI offers it. */
  example: Record<string, unknown>;
  /** The command's words, then the fields that it takes as arguments: `body <request>`. The rest become flags. */
  command?: string;
}

/** The part of an entry that grants and scopes are checked against. */
export type Needs = Pick<Operation, "summary" | "access" | "controlWith" | "drives" | "site">;

/** The fields of `input` that raise its access to `control`. */
export function raisingFields({ controlWith = [] }: Needs, input: object): string[] {
  return controlWith.filter((name) => Reflect.get(input, name) === true);
}

export function accessNeeded(entry: Needs, input: object): Access {
  return raisingFields(entry, input).length > 0 ? "control" : entry.access;
}

export function siteAskedFor({ site }: Needs, input: object): string | undefined {
  return site && Reflect.get(input, site);
}

export function hasBody({ method }: Pick<Operation, "method">): boolean {
  return method === "POST" || method === "PATCH";
}

export function pathFields({ path }: Pick<Operation, "path">): string[] {
  return Array.from(path.matchAll(/\{(\w+)\}/g), (match) => match[1] as string);
}
