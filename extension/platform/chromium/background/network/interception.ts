import type { Protocol } from "devtools-protocol";
import { atMost } from "../../../../../api/contract/at-most.ts";
import { headerValue } from "../../../../../api/contract/content-type.ts";
import { limits, waits } from "../../../../../api/contract/limits.ts";
import { formsInUrl } from "../../../../../api/contract/matching.ts";
import type { PatchRule } from "../../../../../api/contract/operations/patches.ts";
import { releaseAll } from "../../../../background/lifetime/signal.ts";
import type { PatchMarks } from "../../../../background/patches/patch-marks.ts";
import type { Claim, Interception, TabPatches } from "../../../../background/patches/platform.ts";
import { utf8Bytes } from "../../../../rules/bytes.ts";
import {
  decidePatch,
  headersFixedByDebugger,
  type PatchStep,
  preflightMethod,
  takesBody,
} from "../../../../rules/patch-decision.ts";
import { type Rule, readsBody } from "../../../../rules/patch-match.ts";
import {
  allowOrigin,
  bodyBytes,
  editedHeaders,
  editsResponse,
  headerParts,
  isEndless,
  losesBody,
  mergeHeaders,
  noResponseNote,
  notFoundNote,
  redirectNote,
  replacedIn,
  unsearchedNote,
} from "../../../../rules/patching.ts";
import type { Attachment } from "../debugger/attachment.ts";
import type { EventHandlers, Feature, Session } from "../debugger/session.ts";
import { enableNetworkEvents } from "./network.ts";
import type { PatchFence } from "./patch-fence.ts";
import { headerLines, typeOf } from "./request-details.ts";
import { inlineBody } from "./upload.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

// The browser refuses this port, so nothing is looked up or sent.
const deadEnd = "https://pillion.invalid:1/";

const base64 = (text: string): string => btoa(utf8Bytes(text));

/** Applies a tab's patches through the debugger's Fetch domain. */
class Interceptor implements Feature {
  readonly usesNetwork = true;
  private readonly editing = new Map<string, Claim>();
  /** The requests that were sent to the dead end. */
  private readonly delayed = new Map<string, { rule: PatchRule; arrive(): void; done: Promise<unknown> }>();

  constructor(
    private readonly attachment: Attachment,
    private readonly patches: TabPatches,
    private readonly marks: PatchMarks,
    private readonly fence: (closed: boolean) => void,
  ) {}

  regained(): void {
    this.fence(false);
  }

  lost(): void {
    this.fence(true);
    this.delayed.clear();
    const detached = "The browser detached its debugger, as it does when another extension puts a frame in the page.";
    this.patches.note(({ action }) =>
      action === "edit"
        ? `${detached} Requests went unedited meanwhile.`
        : `${detached} It gives no warning, so a request made at that very moment may have reached its server.`,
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
      // The fence cancels and counts it for any other patch.
      if (patch?.rule.action === "edit")
        this.patches
          .claim(patch, seen)
          .count(decidePatch(patch.rule, { method: "GET", type: "websocket" }, "debugger"));
    },
    "Fetch.requestPaused": (paused, session) => {
      const atResponse = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
      // A request that was cancelled meanwhile refuses every command. Any other must not be left hanging.
      (atResponse ? this.atResponse(paused, session) : this.atRequest(paused, session)).catch(() =>
        session.tell("Fetch.failRequest", { requestId: paused.requestId, errorReason: "Failed" }),
      );
    },
  };

  /** Resolves when the requests that removed patches were delaying have been sent on. Until then they must stay paused. */
  letGo(): Promise<unknown> {
    const standing = this.patches.rules();
    return Promise.allSettled([...this.delayed.values()].map(({ rule, done }) => standing.includes(rule) || done));
  }

  enable(session: Session): Promise<unknown> {
    const on = this.patches.rules().length > 0;
    // What a cache or a service worker answers is never paused.
    session.bypassesServiceWorker = on;
    const bypass = [
      on && enableNetworkEvents(session),
      session.tell("Network.setCacheDisabled", { cacheDisabled: on }),
      session.tell("Network.setBypassServiceWorker", { bypass: on }),
    ];
    if (session.worker) return Promise.all(bypass);
    // Only the longest literal part goes to the browser, so that no pattern can make it backtrack.
    const literal = (match: string): string =>
      match
        .split(/\*|%[\dA-F]{2}/)
        .reduce((a, b) => (b.length > a.length ? b : a))
        .replace(/[?\\]/g, "\\$&");
    const patterns = this.patches
      .rules()
      .flatMap(({ match }) => formsInUrl(match))
      .map((form) => ({ urlPattern: `*${literal(form)}*` }));
    return Promise.all([...bypass, on ? session.send("Fetch.enable", { patterns }) : session.send("Fetch.disable")]);
  }

  private async atRequest(paused: Paused, session: Session): Promise<unknown> {
    const { requestId, request, networkId = requestId, resourceType, frameId } = paused;
    const headers = headerLines(request.headers);
    const held = { method: request.method, type: typeOf(resourceType, false), headers };
    const seen = {
      url: request.url,
      method: preflightMethod(held) ?? request.method,
      isPreflight: !!preflightMethod(held),
      body: inlineBody(request, headers),
      places: this.attachment.frames.requester(session, resourceType, frameId),
    };
    const pass = (): Promise<void> => session.send("Fetch.continueRequest", { requestId });
    const patch = this.patches.find(seen, this.marks.wasRedirected(networkId));
    if (!patch) return pass();
    const decision = decidePatch(patch.rule, held, "debugger");
    const { step } = decision;
    const apply = (): Promise<unknown> => this.apply(step, paused, session);
    if (decision.counts === "never") return apply();
    const claim = this.patches.claim(patch, seen);
    claim.count(decision);
    if (editsResponse(patch.rule) || patch.rule.requestHeaders) this.editing.set(networkId, claim);
    const afterDelay = async (letGo: () => Promise<unknown>): Promise<unknown> => {
      if (!(await claim.delay())) {
        this.editing.delete(networkId);
        return letGo();
      }
      this.marks.set(networkId, request.url, patch);
      return apply();
    };
    if (!patch.rule.delayMs || step.kind === "edit") return afterDelay(pass);
    // A paused request goes to its server if the debugger is detached. So this one fails first, and waits as a failure.
    const { promise: arrived, resolve: arrive } = Promise.withResolvers<void>();
    const done = session
      .send("Fetch.continueRequest", { requestId, url: deadEnd, interceptResponse: true })
      .then(() => arrived)
      .then(() => afterDelay(() => this.apply({ kind: "redirect", url: request.url }, paused, session)))
      .finally(() => this.delayed.delete(requestId));
    this.delayed.set(requestId, { rule: patch.rule, arrive, done });
    return done;
  }

  private apply(
    step: PatchStep,
    { requestId, request, networkId = requestId }: Paused,
    session: Session,
  ): Promise<unknown> {
    const headers = headerLines(request.headers);
    const fulfil = (responseCode: number, lines: string[], body = ""): Promise<void> =>
      session.send("Fetch.fulfillRequest", {
        requestId,
        responseCode,
        responseHeaders: lines.map(headerParts),
        body: btoa(body),
      });
    switch (step.kind) {
      case "pass":
        return session.send("Fetch.continueRequest", { requestId });
      case "cancel":
        return session.send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
      case "redirect":
        return fulfil(307, [`Location: ${step.url}`, "Cache-Control: no-store", ...allowOrigin(headers)]);
      case "respond":
        return fulfil(step.status, step.headers, step.body);
      case "edit": {
        const { requestHeaders, requestBody } = step.rule;
        // The answer to an edited request must stay out of the cache. If-Range does that, and servers ignore it without Range.
        const uncached = takesBody(request.method) || headerValue(headers, "range") ? [] : ['If-Range: "pillion"'];
        return session.send("Fetch.continueRequest", {
          requestId,
          interceptResponse: this.editing.has(networkId),
          headers: requestHeaders && mergeHeaders([...headers, ...uncached], requestHeaders).map(headerParts),
          postData: requestBody === undefined ? undefined : base64(requestBody),
        });
      }
    }
  }

  private async atResponse(paused: Paused, session: Session): Promise<unknown> {
    const { requestId, networkId = requestId, responseStatusCode: status, responseHeaders = [], resourceType } = paused;
    const delayed = this.delayed.get(requestId);
    if (delayed) return delayed.arrive();
    const claim = this.editing.get(networkId);
    this.editing.delete(networkId);
    if (status === undefined) claim?.miss(noResponseNote);
    if (!claim || status === undefined) return session.send("Fetch.continueRequest", { requestId });
    const { rule } = claim.patch;
    const real = responseHeaders.map(({ name, value }) => `${name}: ${value}`);
    if (losesBody(rule, rule.status ?? status, real)) claim.miss(redirectNote);
    const searches =
      rule.find !== undefined && !isEndless(real) && !(Number(headerValue(real, "content-length")) > limits.bodyBytes);
    let bytes = bodyBytes(rule);
    // With no body given, the real one is passed on as it arrives. A document then keeps the policy and type that it came with.
    const isRedirect = Math.floor(status / 100) === 3 && headerValue(real, "location");
    if (bytes === undefined && (searches || resourceType === "Document") && !isRedirect) {
      const whole = await session.send("Fetch.getResponseBody", { requestId }).catch((error) => {
        claim.miss(noResponseNote);
        throw error;
      });
      bytes = whole.base64Encoded ? atob(whole.body) : utf8Bytes(whole.body);
    }
    if (rule.find !== undefined) {
      const searched = searches && bytes !== undefined && bytes.length <= limits.bodyBytes ? bytes : undefined;
      const replaced = searched === undefined ? undefined : replacedIn(searched, rule);
      if (replaced === undefined) claim.miss(searched === undefined ? unsearchedNote : notFoundNote);
      bytes = replaced ?? bytes;
    }
    claim.hit();
    return session.send("Fetch.fulfillRequest", {
      requestId,
      responseCode: rule.status ?? status,
      responseHeaders: editedHeaders(real, rule).map(headerParts),
      body: bytes && btoa(bytes),
    });
  }
}

export function patchLimits(rule: Rule): string[] {
  const fixed = headersFixedByDebugger(rule);
  return [
    "The tab bypasses the cache and any service worker while it has a patch.",
    ...(readsBody(rule) && !rule.replay && rule.action !== "edit"
      ? [
          "Chromium hides the bodies of a shared or service worker's requests, so all of those to this URL are cancelled.",
        ]
      : []),
    ...(fixed.length > 0
      ? [
          `Chromium does not let a patch change ${fixed.join(" or ")}. Requests get the rest, and are counted as missed.`,
        ]
      : []),
  ];
}

/** An attachment that is not `ready` is one from before a restart. Its tab stays fenced until it can attach. */
export async function intercept(
  attachment: Attachment,
  ready: boolean,
  patches: TabPatches,
  { marks, fence }: { marks: PatchMarks; fence: PatchFence },
): Promise<Interception> {
  const { tabId } = attachment;
  const interceptor = new Interceptor(attachment, patches, marks, (closed) => void fence.set(tabId, patches, closed));
  const release = ready
    ? await attachment.add(interceptor)
    : releaseAll(attachment.observe(interceptor), attachment.hold());
  if (!ready) attachment.ready().catch(() => attachment.lose());
  else
    await fence.set(tabId, patches, !attachment.isAttached).catch((error) => {
      release();
      throw error;
    });
  // A page that is busy or showing a dialog is not waited for. The pausing itself is done outside it.
  const update = async (): Promise<void> => {
    await atMost(waits.patchUpdateMs, interceptor.letGo());
    const updated = Promise.allSettled(attachment.sessions.map((session) => interceptor.enable(session)));
    await Promise.all([atMost(waits.patchUpdateMs, updated), fence.update()]);
  };
  return {
    update,
    async stop() {
      await update();
      release();
      await fence.set(tabId, patches, false);
    },
  };
}
