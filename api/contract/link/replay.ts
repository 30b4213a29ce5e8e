/** A recorded request, and what became of it. With no `response` and no `lacks`, it failed. */
export interface ReplayEntry {
  method: string;
  url: string;
  /** Its body, one character for each byte. Absent when any body will do. */
  sent?: string | undefined;
  isDocument: boolean;
  response?: { status: number; headers: string[]; base64: string; redacted: boolean };
  /** Why it cannot be answered. */
  lacks?: string;
}

export interface Replay {
  capture: string;
  passMisses: boolean;
  /** In the order in which they began. */
  entries: ReplayEntry[];
}
