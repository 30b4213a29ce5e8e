import { mimeTypeOf } from "./content-type.ts";
import { parseUrl } from "./sites.ts";

/** A request's body as text. */
export interface SentText {
  text: string;
  contentType: string;
}

/** The GraphQL operations or JSON-RPC methods that a request calls: one for each call of a batch, or none. */
export function operationsOf(url: string, body?: SentText): string[] {
  const named = body?.text ? inBody(body) : [];
  return named.length > 0 || !url.includes("?") ? named : inFields(parseUrl(url)?.searchParams);
}

function inBody({ text, contentType }: SentText): string[] {
  // Clients label JSON as plain text or as a form, to avoid a preflight.
  const json = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (json) return [json].flat().flatMap(inCall);
  const mimeType = mimeTypeOf(contentType);
  if (mimeType === "application/graphql") return inCall({ query: text });
  return mimeType === "application/x-www-form-urlencoded" ? inFields(new URLSearchParams(text)) : [];
}

function inFields(fields: URLSearchParams | undefined): string[] {
  return fields
    ? inCall({ ...Object.fromEntries(fields), extensions: parseJson(fields.get("extensions") ?? "0") })
    : [];
}

function inCall(call: unknown): string[] {
  if (typeof call !== "object" || !call) return [];
  const { jsonrpc, method, operationName, query, extensions, documentId, doc_id, variables } = call as Record<
    string,
    unknown
  >;
  if (jsonrpc !== undefined && typeof method === "string") return [method];
  const written = typeof query === "string" ? firstOperation(query) : undefined;
  const hash = (extensions as { persistedQuery?: { sha256Hash?: unknown } } | null)?.persistedQuery?.sha256Hash;
  // Other APIs have a `documentId` or an `operationName` too, so neither alone makes a request GraphQL.
  const stored = hash ?? (variables === undefined ? undefined : (documentId ?? doc_id));
  const isGraphQl = written !== undefined || stored !== undefined || variables !== undefined;
  if (isGraphQl && typeof operationName === "string" && /^\w+$/.test(operationName)) return [operationName];
  if (written !== undefined) return [written];
  return typeof stored === "string" ? [`persisted:${stored.replace(/^sha256:/, "").slice(0, 16)}`] : [];
}

/** The name of a document's first operation or, when it has none, its first field. Other text gives undefined. */
function firstOperation(document: string): string | undefined {
  const tokens = document.matchAll(/#.*|"""[\s\S]*?(?:"""|$)|"(?:[^"\\\n]|\\.){0,10000}"?|\w+|[^\s,]/g);
  let head: string[] = [];
  let depth = 0;
  let isInside = false;
  for (const [token] of tokens) {
    if (/^[#"]/.test(token)) {
      if (isInside && token[0] === '"') return undefined;
    } else if (isInside) return /^[a-z_]/i.test(token) ? token : head[0] && token === "." ? head[0] : undefined;
    else if (token === "{" && depth === 0 && head[0] !== "fragment") {
      if (head[1] && head[1] !== "@") return head[1];
      isInside = true;
    } else if (token === "{" || token === "(") depth++;
    else if (token === "}" || token === ")") {
      if (--depth === 0 && token === "}") head = [];
    } else if (depth === 0) {
      if (head.length === 0 && !/^(query|mutation|subscription|fragment)$/.test(token)) return undefined;
      head.push(token);
    }
  }
  return undefined;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
