/** Every error code, with its HTTP status and the CLI's exit code. */
export const errorCodes = {
  invalid_request: { status: 400, exit: 2 },
  unauthorized: { status: 401, exit: 1 },
  too_large: { status: 413, exit: 1 },
  forbidden_host: { status: 403, exit: 1 },
  forbidden_origin: { status: 403, exit: 1 },
  read_only: { status: 403, exit: 1 },
  tab_not_shared: { status: 403, exit: 1 },
  site_not_allowed: { status: 403, exit: 1 },
  insufficient_scope: { status: 403, exit: 1 },
  denied: { status: 403, exit: 1 },
  stopped_by_user: { status: 403, exit: 1 },
  not_found: { status: 404, exit: 1 },
  tab_not_found: { status: 404, exit: 1 },
  element_not_found: { status: 404, exit: 1 },
  tab_sleeping: { status: 409, exit: 1 },
  page_restricted: { status: 409, exit: 1 },
  dialog_open: { status: 409, exit: 1 },
  navigated: { status: 409, exit: 1 },
  stale_ref: { status: 409, exit: 1 },
  ambiguous_target: { status: 409, exit: 1 },
  covered: { status: 409, exit: 1 },
  not_interactable: { status: 409, exit: 1 },
  value_rejected: { status: 409, exit: 1 },
  script_error: { status: 422, exit: 1 },
  internal: { status: 500, exit: 1 },
  unsupported: { status: 501, exit: 1 },
  navigation_failed: { status: 502, exit: 1 },
  signing_failed: { status: 502, exit: 1 },
  no_browser: { status: 503, exit: 3 },
  timeout: { status: 504, exit: 1 },
  storage_failed: { status: 507, exit: 1 },
  // These two never travel over HTTP: clients and `serve` raise them.
  no_bridge: { status: 503, exit: 3 },
  start_failed: { status: 500, exit: 1 },
} as const;

export type ErrorCode = keyof typeof errorCodes;

export interface Failure {
  code: ErrorCode;
  message: string;
  hint: string;
  /** What the steps before a failed one gave. */
  results?: { action: string }[];
}

export class PillionError extends Error implements Failure {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    readonly results?: Failure["results"],
  ) {
    super(message);
  }

  static from({ code, message, hint, results }: Failure): PillionError {
    return new PillionError(code, message, hint, results);
  }
}

export function messageOf(error: unknown): string {
  return typeof error === "object" && error !== null && "message" in error && error.message
    ? String(error.message)
    : String(error);
}

export function toFailure(error: unknown): Failure {
  if (error instanceof PillionError) {
    const { code, message, hint, results } = error;
    return { code, message, hint, ...(results && { results }) };
  }
  return { code: "internal", message: messageOf(error), hint: "This is a fault in pillion. Please report it." };
}
