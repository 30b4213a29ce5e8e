// The build replaces a `.derived.ts` module with its value, so that its users start without loading zod.
import { type Field, fieldsOf } from "./field-list.ts";
import type { Operation } from "./operation.ts";
import { type OperationName, operations } from "./operations.ts";

export type Route = Omit<Operation, "input" | "output" | "example"> & {
  fields: Field[];
  /** The field that names its tab, if it works on one. */
  tabField: string | undefined;
};

function routeOf({ input, output: _, example: __, ...route }: Operation): Route {
  const fields = fieldsOf({ input });
  return { ...route, fields, tabField: fields.find((field) => field.namesTab)?.name };
}

export default Object.fromEntries(
  Object.entries(operations).map(([name, operation]) => [name, routeOf(operation)]),
) as Record<OperationName, Route>;
