// An object for each request would cost several times as much memory. These grow by pages, so nothing is copied.
const pageRows = 4_096;
const pageBytes = 256 * 1024;

/** A number for each row. A row that was never set gives undefined. */
export class NumberColumn {
  private readonly pages: (Int32Array | Float64Array)[] = [];

  /** An Int32Array holds whole numbers under 2^31 in half the room. */
  constructor(private readonly Page: Int32ArrayConstructor | Float64ArrayConstructor) {}

  get(row: number): number | undefined {
    const value = this.pages[Math.floor(row / pageRows)]?.[row % pageRows];
    return value === -1 ? undefined : value;
  }

  set(row: number, value: number | undefined): void {
    if (value === undefined && this.get(row) === undefined) return;
    const at = Math.floor(row / pageRows);
    this.pages[at] ??= new this.Page(pageRows).fill(-1);
    this.pages[at][row % pageRows] = value ?? -1;
  }
}

/** A value for each row, from a few that repeat, such as methods. Each is kept once. */
export class LabelColumn<Label> {
  private readonly codes = new NumberColumn(Int32Array);
  private readonly codeOf = new Map<Label, number>();
  private readonly labels: Label[] = [];

  get(row: number): Label | undefined {
    const code = this.codes.get(row);
    return code === undefined ? undefined : this.labels[code];
  }

  set(row: number, label: Label | undefined): void {
    if (label !== undefined && !this.codeOf.has(label)) this.codeOf.set(label, this.labels.push(label) - 1);
    this.codes.set(row, label === undefined ? undefined : this.codeOf.get(label));
  }
}

/** A short text for each row, as UTF-8. One of more than `maxChars` is not kept, and gives undefined. */
export class TextColumn {
  private readonly pages: Buffer[] = [];
  private readonly starts = new NumberColumn(Int32Array);
  private readonly lengths = new NumberColumn(Int32Array);
  private used = pageBytes;

  constructor(private readonly maxChars: number) {}

  get(row: number): string | undefined {
    const start = this.starts.get(row);
    if (start === undefined) return undefined;
    const from = start % pageBytes;
    return this.pages[Math.floor(start / pageBytes)]?.toString("utf8", from, from + (this.lengths.get(row) ?? 0));
  }

  set(row: number, text: string): void {
    if (text.length > this.maxChars || !text.isWellFormed()) return;
    if (this.used + 3 * text.length >= pageBytes) {
      this.pages.push(Buffer.alloc(pageBytes));
      this.used = 0;
    }
    const length = (this.pages.at(-1) as Buffer).write(text, this.used);
    this.starts.set(row, (this.pages.length - 1) * pageBytes + this.used);
    this.lengths.set(row, length);
    this.used += length;
  }
}
