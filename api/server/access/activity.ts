import { EventEmitter } from "node:events";
import * as z from "zod";
import { messageOf } from "../../contract/errors.ts";
import { limits, waits } from "../../contract/limits.ts";
import { type ActivityEntry, activityEntry } from "../../contract/operations/agents.ts";
import { shorten } from "../../contract/paging.ts";
import { ActivityFile } from "../../home/activity-file.ts";

/** `seq` counts from the first entry ever. A repeated call is written again under the same one. */
const storedEntry = activityEntry.extend({ seq: z.int().min(0), time: z.number().min(0).max(8e15) });

type Stored = z.infer<typeof storedEntry>;
export type Deed = Omit<ActivityEntry, "time" | "count">;

export const theUser = { agent: "You, in the popup", token: "session" } as const;

const texts = ["agent", "token", "operation", "tab", "site", "detail", "outcome"] as const;
const isStranger = ({ token, outcome }: Stored): boolean => token === "" && outcome === "unauthorized";
const lineOf = (entry: Stored): string => `${JSON.stringify(entry)}\n`;

function parseLine(line: string): Stored | undefined {
  try {
    return storedEntry.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** Who did what. It holds no input, so no typed value or secret can get into it. */
export class Activity extends EventEmitter<{ changed: [] }> {
  /** Why the newest entries are only in memory. */
  unsaved: string | undefined;
  private entries: Stored[] = [];
  /** Absent if it could not be read, so that it is left as it is. */
  private readonly file: ActivityFile | undefined;
  private nextSeq = 0;
  /** The entries from this `seq` on have yet to be written. */
  private savedUpTo = 0;
  private mustReplace = false;
  private timer: NodeJS.Timeout | undefined;
  private saving: Promise<void> = Promise.resolve();

  constructor(
    home: string,
    private readonly announce: (line: string) => void,
  ) {
    super();
    try {
      const file = new ActivityFile(home);
      const found = file.read();
      this.file = file;
      this.load(found);
    } catch (error) {
      this.report(error);
    }
  }

  /** How many older entries are no longer kept. */
  get dropped(): number {
    return this.entries[0]?.seq ?? 0;
  }

  add(deed: Deed, time: number = Date.now()): void {
    const entry: Stored = { seq: this.nextSeq, time, ...deed, count: 1 };
    for (const key of texts) {
      const text = entry[key];
      if (text) entry[key] = shorten(text, limits.activityChars);
    }
    const last = this.entries.at(-1);
    // Anyone can call without a token, so a run of such calls is one entry, which pushes no others out.
    if (last && [last, entry].every(isStranger) && last.operation !== entry.operation)
      last.operation = entry.operation = "several";
    if (last && texts.every((key) => last[key] === entry[key])) Object.assign(last, { time, count: last.count + 1 });
    else this.nextSeq = entry.seq + 1;
    if (this.nextSeq > entry.seq) this.entries.push(entry);
    if (this.entries.length > limits.activity) this.entries.splice(0, limits.activity / 10);
    this.savedUpTo = Math.min(this.savedUpTo, this.nextSeq - 1);
    this.timer ??= setTimeout(() => this.save(), waits.activitySaveMs).unref();
    this.emit("changed");
  }

  newestFirst(most: number = limits.activity): ActivityEntry[] {
    return this.entries
      .slice(-most)
      .reverse()
      .map(({ seq: _, ...entry }) => entry);
  }

  /** Resolves once what was added is on disk, or `unsaved` says why not. */
  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.saving = this.saving.then(() => this.write());
    return this.saving;
  }

  private async write(): Promise<void> {
    const from = this.savedUpTo;
    if (!this.file || from === this.nextSeq) return;
    this.savedUpTo = this.nextSeq;
    const text = this.entries
      .slice(this.entries.findLastIndex(({ seq }) => seq < from) + 1)
      .map(lineOf)
      .join("");
    try {
      const fits = (await this.file.size()) + Buffer.byteLength(text) <= limits.activityBytes;
      await (fits && !this.mustReplace ? this.file.append(text) : this.file.replace(this.compacted()));
      this.mustReplace = false;
      if (this.unsaved) this.emit("changed");
      this.unsaved = undefined;
    } catch (error) {
      this.savedUpTo = Math.min(this.savedUpTo, from);
      this.report(error);
    }
  }

  /** The newest entries that fill half of the file, so that it is seldom written anew. */
  private compacted(): string {
    const lines = this.entries.map(lineOf);
    let bytes = 0;
    const excess =
      lines.findLastIndex((line) => {
        bytes += Buffer.byteLength(line);
        return bytes > limits.activityBytes / 2;
      }) + 1;
    this.entries.splice(0, excess);
    return lines.slice(excess).join("");
  }

  private load({ text, lacksEnd }: { text: string; lacksEnd: boolean }): void {
    const bySeq = new Map<number, Stored>();
    let damaged = 0;
    for (const line of text.split("\n")) {
      const entry = line.trim() ? parseLine(line) : null;
      if (entry) bySeq.set(entry.seq, entry);
      else if (entry === undefined) damaged++;
    }
    this.entries = [...bySeq.values()].sort((a, b) => a.seq - b.seq).slice(-limits.activity);
    this.nextSeq = (this.entries.at(-1)?.seq ?? -1) + 1;
    this.savedUpTo = this.nextSeq;
    this.mustReplace = damaged > 0 || /[^\n]/.test(text.slice(-1));
    const loss = { agent: "pillion", token: "", operation: "keep_activity", outcome: "storage_failed" };
    if (damaged > 0) this.add({ ...loss, detail: `damaged lines skipped: ${damaged}` });
    if (lacksEnd) this.add({ ...loss, detail: "the last entries before this start could not be written" });
  }

  private report(error: unknown): void {
    const isNews = !this.unsaved;
    this.unsaved = messageOf(error);
    if (!isNews) return;
    this.announce(`The activity log is not being saved. ${this.unsaved}`);
    this.emit("changed");
  }
}
