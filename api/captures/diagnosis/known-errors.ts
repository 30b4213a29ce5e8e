// Errors for which the general words of their cause would point the wrong way.
import { parseUrl } from "../../contract/sites.ts";
import type { Fault } from "./fault.ts";

type Words = Required<Pick<Fault, "explanation" | "next">>;

/** Chromium gives this one error for both headers. Its other refusals of a response carry a reason after the code. */
const refusedFrame = /ERR_BLOCKED_BY_RESPONSE$/;
const ancestors = /frame-ancestors|FRAME_ANCESTOR/;

const framing = (header: string): Words => ({
  explanation: `The framed page's ${header} does not let this page embed it.`,
  next: "Change that header on the framed page's server, or open it in a tab.",
});

function wordsFor({ type, cause, evidence, request }: Fault): Words | undefined {
  if (type === "frame" && ancestors.test(evidence)) return framing("Content-Security-Policy");
  if (type === "frame" && evidence.includes("XFO_VIOLATION")) return framing("X-Frame-Options");
  if (type === "frame" && refusedFrame.test(evidence)) return framing("X-Frame-Options or frame-ancestors");
  if (/CONTENT_DECODING_FAILED|INVALID_CONTENT_ENCODING/.test(evidence))
    return {
      explanation: "Its body is not compressed as its Content-Encoding header says.",
      next: "Look for a server or proxy that unpacks the body and keeps the header.",
    };
  if (type === "websocket" && (cause === "connection" || request?.status === 400 || request?.status === 426))
    return {
      explanation: "The socket did not open.",
      next: "Check that its server is up, and that any proxy passes on the Upgrade and Connection headers.",
    };
  return undefined;
}

export function withKnownErrors(faults: Fault[]): Fault[] {
  const refused = faults.filter(({ type, evidence }) => type === "frame" && refusedFrame.test(evidence));
  // Chromium reports a frame-ancestors policy a second time, with only the frame's origin.
  const merged = faults.filter((policy) => {
    if (policy.cause !== "csp" || !ancestors.test(policy.evidence)) return true;
    const frames = refused.filter(({ url = "" }) => parseUrl(url)?.origin === parseUrl(policy.url ?? "")?.origin);
    for (const frame of frames) Object.assign(frame, { cause: "csp", evidence: policy.evidence });
    return frames.length === 0;
  });
  return merged.map((fault) => Object.assign(fault, wordsFor(fault)));
}
