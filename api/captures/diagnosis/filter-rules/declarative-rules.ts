/** A rule of `declarativeNetRequest`, the form in which blockers for Chromium ship their lists. */
export interface DeclarativeRule {
  action: { type: string; redirect?: { extensionPath?: string; url?: string } };
  condition: Partial<
    Record<"urlFilter" | "regexFilter" | "domainType", string> &
      Record<`${"request" | "excludedRequest" | "initiator" | "excludedInitiator"}Domains`, string[]> &
      Record<"resourceTypes" | "excludedResourceTypes" | "responseHeaders", unknown[]>
  >;
}

const typeNames: Record<string, string> = { main_frame: "document", sub_frame: "subdocument" };
const sharedTypes = /^(main_frame|sub_frame|stylesheet|script|image|font|object|xmlhttprequest|ping|media|websocket)$/;
const typeOption = (type: unknown): string =>
  sharedTypes.test(String(type)) ? (typeNames[String(type)] ?? String(type)) : "other";

/** The same rule in a filter list's syntax. One that neither blocks nor allows gives no line. */
export function asFilterLines({ action, condition }: DeclarativeRule): string[] {
  const blocks = action.type === "block" || action.redirect?.extensionPath || action.redirect?.url;
  if ((!blocks && action.type !== "allow") || condition.responseHeaders) return [];
  const { urlFilter, regexFilter, domainType, requestDomains, excludedRequestDomains } = condition;
  const pattern = regexFilter ? `/${regexFilter}/` : urlFilter?.replace(/^\/.*\/$/, "$&*");
  const pages = [
    ...(condition.initiatorDomains ?? []),
    ...(condition.excludedInitiatorDomains ?? []).map((domain) => `~${domain}`),
  ];
  const options = [
    ...(condition.resourceTypes ?? []).map(typeOption),
    ...(condition.excludedResourceTypes ?? []).map((type) => `~${typeOption(type)}`),
    domainType && (domainType === "thirdParty" ? "third-party" : "~third-party"),
    pages.length > 0 && `domain=${pages.join("|")}`,
    pattern && requestDomains && `to=${requestDomains.join("|")}`,
    excludedRequestDomains && `denyallow=${excludedRequestDomains.join("|")}`,
  ].filter(Boolean);
  const patterns = pattern ? [pattern] : (requestDomains?.map((domain) => `||${domain}^`) ?? ["*"]);
  return patterns.map((each) => `${blocks ? "" : "@@"}${each}${options.length > 0 ? `$${options.join()}` : ""}`);
}
