import * as z from "zod";
import { fieldsOf } from "../../contract/field-list.ts";
import { failure } from "../../contract/fields.ts";
import { hasBody, type Operation, pathFields } from "../../contract/operation.ts";
import { operations } from "../../contract/operations.ts";
import { plainSchema, toolNames } from "../../contract/tools.ts";

type Schema = z.core.JSONSchema.JSONSchema;

// GPT Actions give up after 45 s, and on an answer of 100,000 characters.
const maxima: Record<string, number> = { timeoutMs: 40_000, maxChars: 40_000, limit: 50 };

/** An answer's schema with no unions or constants, and with `properties` on every object. */
function flat(schema: Schema): object {
  const options = (schema.anyOf ?? schema.oneOf ?? [schema]) as Schema[];
  const [{ type, items } = {}] = options;
  if (type === "array") return { type, items: flat(items as Schema) };
  if (type !== "object") return type ? { type: [type].flat()[0] } : {};
  const fields = options
    .flatMap(({ properties = {} }) => Object.entries(properties as Record<string, Schema>))
    .filter(([name]) => name !== "walletRequests");
  return { type, properties: Object.fromEntries(fields.map(([name, field]) => [name, flat(field)])) };
}

const answer = (description: string, output: z.ZodType): object => ({
  description,
  content: { "application/json": { schema: flat(z.toJSONSchema(output)) } },
});

function toolOf(name: string, operation: Operation): object {
  const fields = fieldsOf(operation).filter((field) => field.name !== "raw");
  const inPath = pathFields(operation);
  const schemaOf = (field: (typeof fields)[number]): object => ({ ...plainSchema(field), maximum: maxima[field.name] });
  const body = hasBody(operation) ? fields.filter((field) => !inPath.includes(field.name)) : [];
  const required = body.filter((field) => field.required).map((field) => field.name);
  const properties = Object.fromEntries(
    body.map((field) => [field.name, { ...schemaOf(field), description: field.description || undefined }]),
  );
  const error = z.object({ error: failure });
  return {
    operationId: name,
    summary: operation.summary,
    description: [`${operation.summary}.`, operation.description].filter(Boolean).join(" "),
    parameters: fields
      .filter((field) => !body.includes(field))
      .map((field) => ({
        name: field.name,
        in: inPath.includes(field.name) ? "path" : "query",
        required: field.required,
        description: field.description || undefined,
        schema: schemaOf(field),
      })),
    requestBody: hasBody(operation)
      ? {
          required: true,
          content: {
            "application/json": {
              schema: {
                type: "object",
                properties,
                required: required.length > 0 ? required : undefined,
                additionalProperties: false,
              },
            },
          },
        }
      : undefined,
    responses: { [operation.status ?? 200]: answer("Done.", operation.output), "4XX": answer("Refused.", error) },
  };
}

/** The paths of the document for agent platforms, with everything inline. */
export function toolPaths(): object {
  const paths: Record<string, object> = {};
  for (const name of toolNames) {
    const operation: Operation = operations[name];
    paths[operation.path] = { ...paths[operation.path], [operation.method.toLowerCase()]: toolOf(name, operation) };
  }
  return paths;
}
