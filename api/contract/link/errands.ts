import * as z from "zod";

/** Whom the popup's own recording is made for. No token can have this id. */
export const popupUser = { id: "the user", name: "You" } as const;

/** What the popup asks the bridge to do for the user. A browser has at most one recording of a bug. */
export const errand = z.discriminatedUnion("do", [
  z.object({ do: z.literal("open_viewer") }),
  z.object({ do: z.literal("record_bug"), tab: z.string() }),
  z.object({ do: z.literal("stop_bug") }),
  z.object({ do: z.literal("report_bug"), note: z.string(), screenshot: z.boolean() }),
  z.object({ do: z.literal("discard_bug") }),
]);

export type Errand = z.infer<typeof errand>;

/** What each gives. A `path` is on the bridge, and needs no token. */
export interface ErrandResults {
  open_viewer: { path: string };
  record_bug: object;
  stop_bug: object;
  report_bug: { path: string; filename: string };
  discard_bug: object;
}
