import * as z from "zod";
import { capture, flag } from "../fields.ts";
import { limits } from "../limits.ts";
import type { Operation } from "../operation.ts";

export const reportOperations = {
  get_report: {
    summary: "Export a capture as a bug report in one HTML file",
    description: "It opens without a bridge, and can be imported. It is redacted, even if the capture kept secrets.",
    group: "Captures",
    method: "GET",
    path: "/v1/captures/{capture}/report",
    access: "read",
    runs: "bridge",
    cancellable: true,
    input: z.strictObject({
      capture,
      note: z.string().max(limits.noteChars).optional().describe("What went wrong, in your words."),
      screenshot: flag("Add a picture of the capture's tab as it is now. A picture is not redacted."),
    }),
    output: z.never(),
    produces: "text/html",
    example: { capture: "latest" },
    command: "report [capture]",
    tool: false,
  },
} as const satisfies Record<string, Operation>;
