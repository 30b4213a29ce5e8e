/** A request with the page's own rights. Firefox's content scripts may read any site, and `content` has the page's `fetch`. */
export function fetchAsPage(url: string, options: RequestInit): Promise<Response> {
  return ((globalThis as { content?: Window }).content ?? globalThis).fetch(url, options);
}
