import type * as z from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The members of a union, or else the schema alone. */
export function optionsOf(schema: JsonSchema): JsonSchema[] {
  return schema.anyOf ?? schema.oneOf ?? [schema];
}

/** Whether a value can be an object, or a list of anything but strings. */
export function isNested(schema: JsonSchema): boolean {
  return optionsOf(schema).some(
    ({ type, items }) =>
      type === "object" || (type === "array" && (items as JsonSchema | undefined)?.type !== "string"),
  );
}

/** zod bounds every integer by the largest that JavaScript holds, which tells an agent nothing and costs it tokens. */
const withoutSafeBounds = (schema: JsonSchema): JsonSchema =>
  JSON.parse(
    JSON.stringify(schema, (_, value) =>
      typeof value === "number" && Math.abs(value) === Number.MAX_SAFE_INTEGER ? undefined : value,
    ),
  );

/** An input field in the little JSON Schema that every agent platform reads. Nested input keeps its true schema. */
export function plainSchema(schema: JsonSchema): JsonSchema {
  if (isNested(schema)) return withoutSafeBounds(schema);
  const { type, items, enum: choices } = schema;
  if (type === "array") return { type, items: plainSchema(items as JsonSchema) };
  return { type: type === "integer" ? "number" : typeof type === "string" ? type : "string", enum: choices };
}
