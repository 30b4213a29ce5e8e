import { bodyBytes } from "../../rules/patching.ts";
import type { Match } from "./platform.ts";

type Patch = Pick<Match, "id" | "rule">;

const remembered = 10_000;

/** Which patch touched which request, so that a capture does not blame its effects on anyone else. */
export class PatchMarks {
  private readonly marks = new Map<string, { patch: Patch; url: string }>();
  private readonly offline = new Set<string>();

  set(requestId: string, url: string, patch: Patch): void {
    this.marks.set(requestId, { patch, url });
    if (this.marks.size > remembered) this.marks.delete(this.marks.keys().next().value as string);
  }

  /** Firefox reports a request that an emulated `offline` cancelled just as one that a blocker did. */
  setOffline(requestId: string): void {
    this.offline.add(requestId);
    if (this.offline.size > remembered) this.offline.delete(this.offline.values().next().value as string);
  }

  /** A request and its redirects share an id, so the URL says which is meant. */
  of(requestId: string, url: string): Patch | undefined {
    const mark = this.marks.get(requestId);
    return mark?.url === url ? mark.patch : undefined;
  }

  wasRedirected(requestId: string): boolean {
    return this.marks.get(requestId)?.patch.rule.action === "redirect";
  }

  dropped(requestId: string, url: string): [error: string, cause: "patched" | "connection"] | undefined {
    if (this.offline.has(requestId)) return ["offline, by emulation", "connection"];
    const patch = this.of(requestId, url);
    return patch && /drop|respond/.test(patch.rule.action) ? [`dropped by patch ${patch.id}`, "patched"] : undefined;
  }

  /** The body that the page got in place of the real one. */
  body(requestId: string, url: string): { bytes: string; size: number } | undefined {
    const rule = this.of(requestId, url)?.rule;
    const bytes = rule && bodyBytes(rule);
    return bytes === undefined ? undefined : { bytes, size: bytes.length };
  }

  /** What to lay over the real response's description. */
  overlay(requestId: string, url: string): { status?: number; patch?: string; servedBy?: "patch" } {
    const patch = this.of(requestId, url);
    return {
      // A replayed error is the server's, and is diagnosed as such.
      ...(patch?.rule.status && !patch.rule.recorded && { status: patch.rule.status, patch: patch.id }),
      ...(patch && /respond|redirect/.test(patch.rule.action) && { servedBy: "patch" }),
    };
  }
}
