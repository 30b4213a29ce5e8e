/** The browser fetches a tab's icon when it likes, and no page waits for it. */
export function isFavicon(url: string): boolean {
  return /\/(favicon|apple-touch-icon)[\w-]*\.(ico|png|svg)(\?|$)/.test(url);
}
