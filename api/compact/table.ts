import type { tableOperations } from "../contract/operations/table.ts";
import { counted, lines } from "./words.ts";
import type { Writers } from "./writers.ts";

const escaped = (cell: string): string => cell.replace(/[\\|]|^\[(?![x ]\])/g, "\\$&").replaceAll("\n", "\\n");

export const tableWriters: Writers<keyof typeof tableOperations> = {
  read_table: ({ columns, rows = [], csv, incomplete }) =>
    csv === undefined
      ? lines(
          [...(columns.some(Boolean) ? [columns] : []), ...rows].map((row) => row.map(escaped).join("|")).join("\n"),
          `[${counted(rows.length, "row")}, ${incomplete ? `incomplete: ${incomplete}` : "complete"}]`,
        )
      : lines(csv, incomplete && `[incomplete: ${incomplete}]`),
};
