import * as z from "zod";
import { headers } from "./fields.ts";

export const consoleLevel = z.enum(["debug", "log", "info", "warn", "error"]);

export const cause = z.enum([
  "blocked_by_extension",
  "blocked_by_browser",
  "blocked_by_user",
  "csp",
  "cors",
  "mixed_content",
  "dns",
  "connection",
  "tls",
  "http_error",
  "aborted_by_page",
  "patched",
  "exception",
  "wrong_type",
  "integrity",
  "hung",
  "api_error",
  "cookie_rejected",
  "auth_required",
  "redirect_loop",
  "stale_service_worker",
  "hidden_by_extension",
  "blank_page",
  "unknown",
]);

export const resourceType = z.enum([
  "document",
  "frame",
  "script",
  "stylesheet",
  "fetch",
  "websocket",
  "image",
  "font",
  "media",
  "ping",
  "other",
]);

export const servedBy = z.enum(["network", "cache", "service_worker", "patch"]);

export const initiator = z.string().describe("What began it: a URL, with a line and column where those are known.");

/** A body in a capture's folder. `size` is what the page got; `truncated` says why less was kept. */
export const storedBody = z.object({
  contentType: z.string(),
  size: z.int(),
  truncated: z.string().optional(),
  redacted: z.int().optional().describe("How many secrets were replaced in it."),
});

const time = z.number().describe("Milliseconds since 1970.");
const ofRequest = { time, request: z.string().regex(/^r\d{1,15}$/), url: z.string() };
const asSent = { headers: headers.optional(), body: storedBody.optional() };
const ending = {
  ...ofRequest,
  unfinished: z.boolean().optional().describe("The request was still going when pillion stopped watching it."),
};
const ofPage = {
  time,
  text: z.string(),
  totalChars: z.int().optional().describe("Present when `text` was cut."),
  source: z.string().optional().describe("The URL, line and column that it came from."),
  frame: z.int().optional().describe("Absent for the top frame."),
};

const message = { time, url: z.string(), text: z.string(), totalChars: ofPage.totalChars };

export const consoleEvent = z.object({
  type: z.literal("console"),
  ...ofPage,
  level: consoleLevel,
  stack: z.string().optional().describe("For an error: the stack of what was logged, or else of the call."),
  cause: cause.optional().describe("Set when the browser, and not the page, said it."),
});
export const exceptionEvent = z.object({ type: z.literal("exception"), ...ofPage, stack: z.string().optional() });
export const pageEvent = z.discriminatedUnion("type", [consoleEvent, exceptionEvent]);

export const stepEvent = z
  .object({
    type: z.literal("step"),
    time,
    url: z.string().describe("The page or frame that it was done in."),
    action: z.enum(["click", "fill", "submit"]),
    role: z.string(),
    name: z.string(),
    frame: ofPage.frame,
  })
  .describe("Something that the user or an agent did in the page. It never holds what was typed or chosen.");

export const event = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("request"),
    ...ofRequest,
    method: z.string(),
    resourceType,
    frame: ofPage.frame,
    documentUrl: z.string().optional().describe("The page, frame or worker that it was made for."),
    initiator: initiator.optional(),
    ...asSent,
  }),
  z
    .object({ type: z.literal("request_sent"), ...ofRequest, ...asSent })
    .describe("Headers or a body that became known after the request began. They replace those of its `request`."),
  z
    .object({
      type: z.literal("request_note"),
      ...ofRequest,
      cause,
      reason: z.string(),
      cookieName: z.string().optional(),
    })
    .describe("Something that the browser held against a request, such as a cookie that it rejected."),
  z.object({
    type: z.literal("response"),
    ...ofRequest,
    status: z.int(),
    statusText: z.string().optional(),
    protocol: z.string().optional(),
    fromCache: z.boolean().optional(),
    servedBy: servedBy.optional(),
    patch: z.string().optional().describe("The patch that set its status."),
    headers: headers.optional(),
  }),
  z.object({ type: z.literal("loading_failed"), ...ofRequest, resourceType, error: z.string(), cause }),
  z.object({ type: z.literal("response_body"), ...ending, body: storedBody }),
  z.object({
    type: z.literal("response_body_unavailable"),
    ...ending,
    reason: z.string(),
    size: z.int().optional(),
  }),
  consoleEvent,
  exceptionEvent,
  stepEvent,
  z.object({
    type: z.literal("modified"),
    time,
    url: z.string(),
    method: z.string(),
    patch: z.string(),
    action: z.string(),
  }),
  z.object({
    type: z.literal("websocket"),
    ...message,
    direction: z.enum(["sent", "received"]),
    binary: z.boolean().optional().describe("`text` is in base64."),
  }),
  z.object({ type: z.literal("server_event"), ...message, name: z.string().optional() }),
  z.object({
    type: z.literal("navigation"),
    time,
    url: z.string(),
    sameDocument: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("gap"),
    time,
    lost: z.int().nullable().describe("How many events or requests are missing, or null when that is unknown."),
    reason: z.string(),
  }),
]);

export const eventType = z.enum(event.options.map((option) => option.shape.type.value));

export type Cause = z.infer<typeof cause>;
export type ConsoleLevel = z.infer<typeof consoleLevel>;
export type ResourceType = z.infer<typeof resourceType>;
export type ServedBy = z.infer<typeof servedBy>;
export type StoredBody = z.infer<typeof storedBody>;
export type PageEvent = z.infer<typeof pageEvent>;
export type Event = z.infer<typeof event>;
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;
export type LoggedEvent = Event & { seq: number };
