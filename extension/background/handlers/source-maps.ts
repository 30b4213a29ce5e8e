import { limits } from "../../../api/contract/limits.ts";
import { parseUrl } from "../../../api/contract/sites.ts";
import { CodeLines, linesOf } from "../../../api/contract/source-maps/code-lines.ts";
import { type Traced, tooLarge, Unmappable } from "../../../api/contract/source-maps/positions.ts";
import { trace } from "../../../api/contract/source-maps/trace.ts";
import type { DocumentParts } from "../documents/documents.ts";
import { asOwnRequest } from "../documents/own-requests.ts";
import type { Call } from "../lifetime/call.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { framesOf } from "../tabs/frames.ts";
import type { Handlers } from "./handler.ts";

const failures = {
  page: "is the page itself",
  time: "did not arrive in time",
  network: "could not be fetched, or redirects",
  cors: "cannot be read by the page (CORS, a redirect or no answer)",
};

/** The last comment counts, and only if no code follows it. */
function mapComment(script: string): string | undefined {
  const start = Math.max(...["//# ", "//@ "].map((mark) => script.lastIndexOf(`${mark}sourceMappingURL=`)));
  if (start < 0) return undefined;
  const [first = "", ...rest] = linesOf(script.slice(start));
  const isLast = rest.every((line) => /^\s*(\/\/|$)/.test(line));
  return isLast ? /^[^=]*=([^\s"'`]+)\s*$/.exec(first)?.[1] : undefined;
}

function inlineMap(url: string): string {
  const comma = url.indexOf(",");
  const data = url.slice(comma + 1);
  try {
    if (!url.slice(0, comma).endsWith(";base64")) return decodeURIComponent(data);
    const binary = atob(data);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return new TextDecoder().decode(bytes);
  } catch {
    throw new Unmappable("has a broken source map: its data: URL is not valid");
  }
}

/** Maps are read here and not in the bridge, so that only the redacted lines of a source leave the browser. */
export const sourceMapHandlers = ({
  grants,
  documents,
  secrets,
}: DocumentParts & { secrets: Secrets }): Handlers<"trace_positions"> => {
  /** Gives a function that fetches as the frame of the script's origin does, or else as the top one. */
  async function fetcherFor(script: string, call: Call) {
    const { tabId, agent } = call;
    const frames = (await framesOf(tabId)).filter(({ places }) => grants.reaches(tabId, places, agent.id));
    const frameId = frames.find(({ url }) => parseUrl(url)?.origin === parseUrl(script)?.origin)?.id ?? 0;
    return (url: string, cache: RequestCache, subject: string) =>
      documents.read({ tabId, frameId }, call, async (doc) => {
        // Firefox names evaluated code `URL line 2 > eval`.
        if (!/^https?:\S+$/.test(url)) throw new Unmappable(`${subject}has no web address`);
        if (!grants.reaches(tabId, [...doc.places, url], agent.id))
          throw new Unmappable(`${subject}is on a site that is out of reach`);
        const input = { url, cache, maxBytes: limits.sourceMapBytes, timeoutMs: Math.ceil(call.remainingMs * 0.8) };
        const answer = await asOwnRequest(tabId, url, () => doc.ask("fetchText", input, call));
        if ("text" in answer) return answer;
        const { failure } = answer;
        if (failure === "page" && !subject) return undefined;
        if (failure === "size") throw tooLarge(subject.trim() || "itself", limits.sourceMapBytes);
        throw new Unmappable(subject + (typeof failure === "number" ? `gave HTTP ${failure}` : failures[failure]));
      });
  }

  return {
    async trace_positions({ positions }, call) {
      const url = positions[0]?.url ?? "";
      const each = (traced: Traced) => ({ traced: positions.map(() => traced) });
      try {
        const get = await fetcherFor(url, call);
        // The cache has the script that ran, even if it has been built again since.
        const script = await get(url, "force-cache", "");
        // A script that is written in the page is where its frames say.
        if (!script) return each({});
        const code = new CodeLines(await secrets.knownTo(call, "drafts"));
        const named = script.mapHeader ?? mapComment(script.text);
        if (!named) {
          const lines = linesOf(script.text);
          const traced = positions.map(({ line, column }) => {
            const isMinified = (lines[line - 1]?.length ?? 0) > 2 * limits.codeChars;
            return {
              why: "names no source map",
              code: isMinified ? undefined : code.around(script.text, line, column),
            };
          });
          return { traced };
        }
        const isInline = named.startsWith("data:");
        const mapUrl = isInline ? url : (URL.canParse(named, url) && new URL(named, url).href.split("#")[0]) || "";
        const text = isInline ? inlineMap(named) : (await get(mapUrl, "no-cache", "has a source map that "))?.text;
        return { traced: trace({ text: text ?? "", url: mapUrl, script: script.text }, positions, code) };
      } catch (error) {
        if (error instanceof Unmappable) return each({ why: error.message });
        throw error;
      }
    },
  };
};
