import type { Cause } from "../../contract/events.ts";

/** For each cause: how likely it is to break a page (0 to 100), what it means, and what to try. */
export const causes: Record<Cause, [harm: number, explanation: string, next: string]> = {
  blocked_by_extension: [
    95,
    "An extension, likely an ad blocker, blocked them.",
    "Ask the user to allow them or pause it, then reload.",
  ],
  blocked_by_browser: [
    90,
    "The browser's own protection blocked them.",
    "Check tracking protection, and the response's type and cross-origin headers.",
  ],
  blocked_by_user: [
    90,
    "They were for a site that the user has blocked in pillion.",
    "Work without that site. Only the user can unblock it.",
  ],
  csp: [
    90,
    "The page's Content Security Policy forbids them.",
    "Add the source to the policy. To test, patch that header off the document.",
  ],
  mixed_content: [
    90,
    "An HTTPS page asked for them over plain HTTP.",
    "Use https: URLs. To test, patch the file that names them.",
  ],
  cors: [
    90,
    "Their server does not let this origin read them.",
    "Have it send Access-Control-Allow-Origin. To test, patch that header in.",
  ],
  tls: [85, "The secure connection failed.", "Check the server's certificate, and the clock."],
  dns: [85, "Their host name was not found.", "Check the name, and any DNS filter or VPN."],
  connection: [
    85,
    "The server could not be reached, or hung up.",
    "Check that it is up. To test, patch in a response.",
  ],
  wrong_type: [
    90,
    "They came with a type that the browser will not run or apply.",
    "Check the path and the Content-Type. HTML here is usually a server's fallback page.",
  ],
  integrity: [90, "Their content does not match their integrity hash.", "Update the hash, or serve the file it names."],
  redirect_loop: [88, "They redirect in a circle.", "Compare each hop's Location and cookies."],
  cookie_rejected: [84, "The browser dropped a cookie that they set.", "Correct that attribute of Set-Cookie."],
  auth_required: [82, "The server wants a valid sign-in.", "Ask the user to sign in, or check the credentials sent."],
  stale_service_worker: [
    81,
    "An old service worker answered from its cache while a newer one waits.",
    "Close the site's other tabs and reopen it, or unregister the worker.",
  ],
  hung: [78, "They had not finished.", "Check the server. To test, patch in a response."],
  api_error: [77, "The status says success, but the body holds an error.", "Read the response's body."],
  hidden_by_extension: [
    72,
    "Styles that are not the page's hide it, likely an ad blocker's.",
    "Ask the user to allow it or pause the blocker, then reload.",
  ],
  blank_page: [65, "The page draws nothing.", "Check that its script runs and finds the element that it draws in."],
  http_error: [80, "The server answered with an error.", "Read the response's body."],
  exception: [
    75,
    "The page's own code failed.",
    "Read the code at the stack's first line, after fixing any failed load above.",
  ],
  unknown: [70, "They failed, and the evidence does not say why.", "Diagnose with reload, or open the URL."],
  patched: [60, "A pillion patch made them fail.", "Remove the patch when the test is done."],
  aborted_by_page: [10, "The page cancelled them itself.", "Usually harmless. If not, look for a timeout in the page."],
};
