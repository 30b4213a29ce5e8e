import type { Cause } from "../../contract/events.ts";

/** For each cause: how likely it is to break a page (0 to 100), what it means, and what to try. */
export const causes: Record<Cause, [harm: number, explanation: string, next: string]> = {
  blocked_by_extension: [
    95,
    "An extension, likely an ad blocker, blocked it.",
    "Ask the user to allow it or pause the blocker, then reload.",
  ],
  blocked_by_browser: [
    90,
    "The browser's own protection blocked it.",
    "Check tracking protection, and the response's type and cross-origin headers.",
  ],
  blocked_by_user: [
    90,
    "It is on a site that the user has blocked in pillion.",
    "Work without that site. Only the user can unblock it.",
  ],
  csp: [90, "The page's Content Security Policy forbids it.", "Allow it in the policy's header or meta tag."],
  mixed_content: [90, "An HTTPS page asked for it over plain HTTP.", "Use an https: URL."],
  cors: [
    90,
    "Its server does not let this origin read it.",
    "Have the server send the Access-Control-Allow headers for this origin.",
  ],
  wrong_type: [
    90,
    "The browser will not use a file of this type.",
    "Check the path, and the Content-Type that its server sends.",
  ],
  integrity: [
    90,
    "The browser refused it, because it did not pass its integrity check.",
    "Make the integrity attribute match the file. Across origins it also needs crossorigin.",
  ],
  redirect_loop: [88, "The redirects never end.", "Check what makes each of these URLs redirect."],
  tls: [85, "The secure connection failed.", "Check the server's certificate, and the clock."],
  dns: [85, "The host name was not found.", "Check the name, and any DNS filter or VPN."],
  connection: [85, "The server could not be reached, or hung up.", "Check that it is up, at that address."],
  auth_required: [82, "The server wants a valid sign-in.", "Ask the user to sign in, or fix what the page sends."],
  stale_service_worker: [
    81,
    "An old service worker answers from its cache.",
    "A reload will not help: close all of the site's tabs, or have the new worker call skipWaiting().",
  ],
  http_error: [80, "The server answered with an error.", "Look in the server's log."],
  hung: [
    78,
    "It had not finished.",
    "Check its server. If that is only slow, diagnose with reload and a higher timeoutMs.",
  ],
  api_error: [77, "The status says success, but the body reports an error.", "Look in the server's log."],
  exception: [75, "The page's own code failed.", "Follow the message to the code at fault."],
  hidden_by_extension: [
    72,
    "Styles that are not the page's hide it, likely an ad blocker's.",
    "Ask the user to allow it or pause the blocker, then reload.",
  ],
  unknown: [70, "It failed, and the evidence does not say why.", "Check the URL, and the log of its server."],
  blank_page: [
    65,
    "The page draws nothing, and no failure that was seen explains it.",
    "Check the code that should draw it, and whether a route matches this URL.",
  ],
  cookie_rejected: [62, "The browser dropped this cookie.", "Correct its Set-Cookie header."],
  patched: [60, "A pillion patch made it fail.", "Remove the patch when the test is done."],
  aborted_by_page: [10, "The page cancelled it.", "Usually harmless. If not, look for a timeout in the page."],
};
