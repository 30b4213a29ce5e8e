// Firefox reports a navigation's failure as a number, where Chromium gives a name.
const namesByNumber: Record<string, string> = {
  2152398850: "NS_BINDING_ABORTED",
  2152398861: "NS_ERROR_CONNECTION_REFUSED",
  2152398862: "NS_ERROR_NET_TIMEOUT",
  2152398864: "NS_ERROR_OFFLINE",
  2152398867: "NS_ERROR_PORT_ACCESS_NOT_ALLOWED",
  2152398868: "NS_ERROR_NET_RESET",
  2152398878: "NS_ERROR_UNKNOWN_HOST",
  2152398879: "NS_ERROR_REDIRECT_LOOP",
  2147500036: "NS_ERROR_ABORT",
};

export function navigationErrorName(error: string): string {
  return error.replace(/^Error code (\d+)$/, (whole, code) => namesByNumber[code] ?? whole);
}

/** An abort is one navigation giving way to another, or a URL that gave no page. It shows no error page. */
export function isAbort(error: string): boolean {
  return navigationErrorName(error).endsWith("ABORTED");
}
