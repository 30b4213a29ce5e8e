/** How a capture or a diagnosis shows a cancelled request. It names neither the site nor the URL. */
export const blockedRequest = {
  url: "about:blocked",
  error: "cancelled before it was sent",
  cause: "blocked_by_user",
} as const;
