import { limits } from "../../../api/contract/limits.ts";
import type { ConsoleLine, KnownConsole } from "./platform.ts";

/** The newest console lines of a tab's current page. */
export class ConsoleMemory {
  private lines: ConsoleLine[] = [];
  private seen = 0;

  add(line: ConsoleLine): void {
    this.seen++;
    if (this.lines.push(line) >= 2 * limits.consoleLines) this.lines = this.lines.slice(-limits.consoleLines);
  }

  read(coverage: string): KnownConsole {
    const lines = this.lines.slice(-limits.consoleLines);
    const dropped = this.seen - lines.length;
    return {
      lines,
      coverage:
        dropped > 0 ? `${coverage} The oldest ${dropped} lines are not kept here; a capture keeps all.` : coverage,
    };
  }
}
