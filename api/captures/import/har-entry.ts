import * as z from "zod";
import { cause } from "../../contract/events.ts";

// Programs leave out fields that the HAR format requires, or write null or -1 there. Only what identifies a request
// must be right, and what would be lost unsaid: its headers and its bodies.
const text = z.string().optional().catch(undefined);
const amount = z
  .union([z.number(), z.string().min(1).transform(Number)])
  .pipe(z.number().min(0).max(1e12))
  .optional()
  .catch(undefined);
const pairs = z.array(z.object({ name: z.string(), value: z.union([z.string(), z.number()]).nullish() })).nullish();
const content = z.object({
  mimeType: text,
  text: z.string().nullish(),
  encoding: text,
  comment: text,
  size: amount,
  params: pairs,
  _redacted: z.int().optional().catch(undefined),
});

const shape = z.object({
  startedDateTime: z.string().transform(Date.parse).pipe(z.number().min(0).max(1e14)),
  time: amount,
  pageref: text,
  comment: text,
  request: z.object({
    method: z.string().regex(/^[\w-]{1,30}$/),
    url: z.string(),
    headers: pairs,
    cookies: pairs.catch(undefined),
    postData: content.nullish(),
  }),
  response: z
    .object({
      status: z.coerce.number().int().optional(),
      statusText: text,
      httpVersion: text,
      headers: pairs,
      cookies: pairs.catch(undefined),
      content: content.nullish(),
      redirectURL: text,
      // Chrome, mitmproxy and pillion; Playwright; Charles.
      _error: text,
      _failureText: text,
      _charlesStatus: text,
      _fetchedViaServiceWorker: z.boolean().optional().catch(undefined),
    })
    .nullish(),
  timings: z.object({ receive: amount }).optional().catch(undefined),
  _resourceType: text,
  _cause: cause.optional().catch(undefined),
  // Chrome; Safari.
  _fromCache: text,
  _fetchType: text,
  _initiator: z.object({ url: text }).optional().catch(undefined),
  _webSocketMessages: z.array(z.object({ type: text, time: amount, opcode: amount, data: z.string() })).nullish(),
});

export type HarEntry = z.infer<typeof shape>;
export type HarContent = z.infer<typeof content>;
export type HarPairs = z.infer<typeof pairs>;
export const harEntry: z.ZodType<HarEntry> = shape;
