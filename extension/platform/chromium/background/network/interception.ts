import type { Protocol } from "devtools-protocol";
import { headerValue } from "../../../../../api/contract/content-type.ts";
import { waits } from "../../../../../api/contract/limits.ts";
import { asInUrl } from "../../../../../api/contract/matching.ts";
import type { PatchRule } from "../../../../../api/contract/operations/patches.ts";
import type { PatchMarks } from "../../../../background/patches/patch-marks.ts";
import type { Claim, Interception, TabPatches } from "../../../../background/patches/platform.ts";
import { utf8Bytes } from "../../../../rules/bytes.ts";
import {
  allowOrigin,
  bodilessNote,
  editedHeaders,
  editsResponse,
  headerParts,
  losesBody,
  madeHeaders,
  mergeHeaders,
  noResponseNote,
  redirectNote,
  socketsNote,
} from "../../../../rules/patching.ts";
import type { Attachment } from "../debugger/attachment.ts";
import type { EventHandlers, Feature, Session } from "../debugger/session.ts";
import { enableNetworkEvents } from "./network.ts";
import { headerLines, typeOf } from "./request-details.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

const base64 = (text: string): string => btoa(utf8Bytes(text));

/** Applies a tab's patches through the debugger's Fetch domain. */
class Interceptor implements Feature {
  readonly usesNetwork = true;
  private readonly editing = new Map<string, Claim>();

  constructor(
    private readonly attachment: Attachment,
    private readonly patches: TabPatches,
    private readonly marks: PatchMarks,
  ) {}

  lost(): void {
    this.patches.note(
      "Requests went unpatched while the browser had detached its debugger, as it does when another extension puts a frame in the page.",
    );
  }

  readonly on: EventHandlers = {
    "Network.loadingFailed": ({ requestId }) => {
      this.editing.get(requestId)?.miss(noResponseNote);
      this.editing.delete(requestId);
    },
    "Network.webSocketCreated": ({ url }, session) => {
      const seen = { url, method: "GET", places: this.attachment.frames.requester(session, "WebSocket", undefined) };
      const patch = this.patches.find(seen, false);
      if (patch) this.patches.claim(patch, seen).miss(socketsNote);
    },
    "Fetch.requestPaused": (paused, session) => {
      const atResponse = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
      // A request that was cancelled meanwhile refuses every command. Any other must not be left hanging.
      (atResponse ? this.atResponse(paused, session) : this.atRequest(paused, session)).catch(() =>
        session.tell("Fetch.failRequest", { requestId: paused.requestId, errorReason: "Failed" }),
      );
    },
  };

  enable(session: Session): Promise<unknown> {
    const on = this.patches.rules().length > 0;
    // What a cache or a service worker answers is never paused.
    const bypass = [
      on && enableNetworkEvents(session),
      session.tell("Network.setCacheDisabled", { cacheDisabled: on }),
      session.tell("Network.setBypassServiceWorker", { bypass: on }),
    ];
    if (session.worker) return Promise.all(bypass);
    // Only the longest literal part goes to the browser, so that no pattern can make it backtrack.
    const literal = (match: string): string =>
      match
        .split("*")
        .reduce((a, b) => (b.length > a.length ? b : a))
        .replace(/[?\\]/g, "\\$&");
    const patterns = this.patches.rules().map(({ match }) => ({ urlPattern: `*${literal(asInUrl(match))}*` }));
    return Promise.all([...bypass, on ? session.send("Fetch.enable", { patterns }) : session.send("Fetch.disable")]);
  }

  private async atRequest(
    { requestId, request, networkId = requestId, resourceType, frameId }: Paused,
    session: Session,
  ): Promise<unknown> {
    const { frames } = this.attachment;
    const headers = headerLines(request.headers);
    const asked = request.method === "OPTIONS" ? headerValue(headers, "access-control-request-method") : undefined;
    const seen = {
      url: request.url,
      method: asked ?? request.method,
      places: frames.requester(session, resourceType, frameId),
    };
    const patch = this.patches.find(seen, this.marks.wasRedirected(networkId));
    const fulfil = (responseCode: number, lines: string[], body = ""): Promise<void> =>
      session.send("Fetch.fulfillRequest", {
        requestId,
        responseCode,
        responseHeaders: lines.map(headerParts),
        body: base64(body),
      });
    const ownCors =
      patch?.rule.action !== "edit" ||
      patch.rule.requestHeaders ||
      patch.rule.headers?.some((line) => /^access-control-/i.test(line));
    if (!patch || (asked && !ownCors)) return session.send("Fetch.continueRequest", { requestId });
    if (asked) {
      const allowed = `Access-Control-Allow-Headers: ${headerValue(headers, "access-control-request-headers") ?? "*"}`;
      return fulfil(204, [
        ...allowOrigin(headers),
        `Access-Control-Allow-Methods: ${asked}`,
        allowed,
        "Access-Control-Max-Age: 0",
      ]);
    }

    const { rule } = patch;
    const takesBody = !/^(GET|HEAD)$/.test(request.method);
    const claim = this.patches.claim(patch, seen);
    if ((rule.requestBody !== undefined && !takesBody) || patchLimits(rule).length > 0)
      claim.miss(takesBody || !rule.requestBody ? undefined : bodilessNote);
    if (editsResponse(rule) || rule.requestHeaders) this.editing.set(networkId, claim);
    if (!editsResponse(rule)) claim.hit();
    if (!(await claim.delay())) return session.send("Fetch.continueRequest", { requestId });
    this.marks.set(networkId, request.url, patch);
    if (rule.action === "drop") return session.send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
    if (rule.action === "redirect")
      return fulfil(307, [`Location: ${rule.redirectUrl}`, "Cache-Control: no-store", ...allowOrigin(headers)]);
    if (rule.action === "respond")
      return fulfil(rule.status ?? 200, madeHeaders(rule, typeOf(resourceType, false), headers), rule.body);

    const interceptResponse = this.editing.has(networkId);
    // The answer to an edited request must stay out of the cache. If-Range does that, and servers ignore it without Range.
    const uncached = takesBody || headerValue(headers, "range") ? [] : ['If-Range: "pillion"'];
    return session.send("Fetch.continueRequest", {
      requestId,
      interceptResponse,
      headers: rule.requestHeaders && mergeHeaders([...headers, ...uncached], rule.requestHeaders).map(headerParts),
      postData: takesBody && rule.requestBody !== undefined ? base64(rule.requestBody) : undefined,
    });
  }

  private async atResponse(paused: Paused, session: Session): Promise<unknown> {
    const { requestId, networkId = requestId, responseStatusCode: status, responseHeaders = [], resourceType } = paused;
    const claim = this.editing.get(networkId);
    this.editing.delete(networkId);
    if (status === undefined) claim?.miss(noResponseNote);
    if (!claim || status === undefined) return session.send("Fetch.continueRequest", { requestId });
    const { rule } = claim.patch;
    const real = responseHeaders.map(({ name, value }) => `${name}: ${value}`);
    if (losesBody(rule, rule.status ?? status, real)) claim.miss(redirectNote);
    claim.hit();
    // With no body given, the real one is passed on as it arrives. A document then keeps the policy and type that it came with.
    const whole =
      rule.body === undefined &&
      resourceType === "Document" &&
      !headerValue(real, "location") &&
      (await session.send("Fetch.getResponseBody", { requestId }));
    const body = whole
      ? whole.base64Encoded
        ? whole.body
        : base64(whole.body)
      : rule.body === undefined
        ? undefined
        : base64(rule.body);
    return session.send("Fetch.fulfillRequest", {
      requestId,
      responseCode: rule.status ?? status,
      responseHeaders: editedHeaders(real, rule).map(headerParts),
      body,
    });
  }
}

export function patchLimits({ action, requestHeaders = [], headers = [] }: PatchRule): string[] {
  const fixed = [...requestHeaders, ...(action === "edit" ? headers : [])].flatMap(
    (line) => /^(cookie|referer|set-cookie)(?=:)/i.exec(line)?.[0] ?? [],
  );
  return fixed.length > 0
    ? [`Chromium does not let a patch change ${fixed.join(" or ")}. Requests get the rest, and are counted as missed.`]
    : [];
}

export async function intercept(attachment: Attachment, patches: TabPatches, marks: PatchMarks): Promise<Interception> {
  const interceptor = new Interceptor(attachment, patches, marks);
  const release = await attachment.add(interceptor);
  // A page that is busy or showing a dialog is not waited for. The pausing itself is done outside it.
  const update = async (): Promise<void> => {
    const updated = Promise.allSettled(attachment.sessions.map((session) => interceptor.enable(session)));
    await Promise.race([updated, new Promise((resolve) => setTimeout(resolve, waits.patchUpdateMs))]);
  };
  return {
    update,
    async stop() {
      await update();
      release();
    },
  };
}
