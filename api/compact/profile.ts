import type { Profile, ProfileFinding, profileOperations } from "../contract/operations/profile.ts";
import { shorten } from "../contract/paging.ts";
import { parseUrl } from "../contract/sites.ts";
import { lines, oneRow, size, words } from "./words.ts";
import type { Writers } from "./writers.ts";

/** About 300 tokens of figures and paths. */
const shortChars = 620;
/** Above the first figure a vital needs work, and above the second it is poor. */
const bounds = {
  ttfb: [800, 1_800],
  fcp: [1_800, 3_000],
  lcp: [2_500, 4_000],
  cls: [0.1, 0.25],
  inp: [200, 500],
} as const;

function profileText(profile: Profile, maxChars: number): string {
  const { vitals, absent, culprits, findings, total, notes, capture } = profile;
  const origin = `${parseUrl(profile.url)?.origin}/`;
  const short = (url: string | undefined) =>
    url && shorten(url.startsWith(origin) ? url.slice(origin.length - 1) : url, 70);
  const figures = (Object.keys(bounds) as (keyof typeof bounds)[]).flatMap((name) => {
    const value = vitals[name];
    if (value === undefined) return [];
    const [good, fair] = bounds[name];
    const { element, url } = culprits[name as keyof typeof culprits] ?? {};
    const isNamedBelow = name === "cls" && findings.some((finding) => finding.element === element);
    const rating = value > good && (value > fair ? "poor" : "needs work");
    return oneRow(
      words(name.toUpperCase(), value, name !== "cls" && "ms", rating, !isNamedBelow && element, short(url)),
    );
  });
  const row = ({ cause, ms, score, bytes, evidence, element, url, request, at }: ProfileFinding): string => {
    const figure = score ?? (cause !== "large_resource" && `${ms} ms`);
    const culprit = element ?? short(at ?? url);
    return oneRow(words(cause, figure, !!bytes && size(bytes), culprit, !at && request, shorten(evidence, 70)));
  };
  const reasons = new Map<string, string[]>();
  for (const [name, why] of Object.entries(absent)) if (why) reasons.set(why, [...(reasons.get(why) ?? []), name]);
  const missing = Array.from(reasons, ([why, names]) => `No ${names.join(", ")}: ${why}.`);
  const text = (count: number): string =>
    lines(
      figures.join("; "),
      ...findings.slice(0, count).map(row),
      total === 0 && "Nothing slow was seen.",
      count < findings.length && `[${total - count} lesser: get_profile]`,
      count === findings.length && total > count && `[${total - count} lesser were not kept]`,
      oneRow(`[${words(...missing, ...notes, `Capture ${capture}${absent.trace ? "" : ", with trace"}.`)}]`),
    );
  let count = findings.length;
  while (count > 1 && text(count).length > maxChars) count--;
  return text(count);
}

export const profileWriters: Writers<keyof typeof profileOperations> = {
  profile: (profile) => profileText(profile, shortChars),
  get_profile: (profile) => profileText(profile, Number.POSITIVE_INFINITY),
};
