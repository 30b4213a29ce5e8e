import { PillionError } from "../../../api/contract/errors.ts";
import { describe } from "../dom/describe.ts";
import { isPartlyDrawn, mayBeVirtual } from "../dom/drawn.ts";
import { isVisible } from "../dom/hit-test.ts";
import { squeeze } from "../dom/names.ts";
import { elementOf, giveRefs, refOf } from "../dom/refs.ts";
import { queryAll, selfAndAncestors } from "../dom/shadow.ts";
import { isDisabled } from "../dom/states.ts";
import type { ContentCalls, RunningCall, TableView } from "../protocol.ts";
import { cellText } from "./cell-text.ts";
import { type GridRow, numberIn, rowsOf, tables } from "./grid.ts";

/** How far from a table its pager is looked for, in pixels. */
const pagerReach = 150;
const forwards = /^(go to )?(next( page)?|older|(load|show) more( \w+)?)\W*$|^[›»>→]$/i;
const backwards = /^\W*(go to )?(prev(ious)?( page)?|newer)$|^[‹«<←]$/i;

const isLoadingRow = ({ slots }: GridRow): boolean => /^loading( \w+)?(\.\.\.|…)$/i.test(slots.join(""));
const isInside = (element: Element, outer: Element): boolean => selfAndAncestors(element).includes(outer);

/** The tables that a person sees. A grid that is built around table elements counts once. */
function shownTables(): Element[] {
  const all = queryAll(tables).filter(isVisible);
  const isPart = (table: Element): boolean => !!table.parentElement?.closest(`${tables}, td, th`)?.matches(tables);
  return all.filter((table) => !isPart(table));
}

/** The table that an element is, holds or is in. With no element, the page's only one. */
async function tableAt(element: Element | undefined, all: Element[], call: RunningCall): Promise<Element> {
  if (element?.matches(tables)) return element;
  const inside = element ? all.filter((table) => isInside(table, element)) : all;
  const only = inside.length > 0 ? inside[0] : selfAndAncestors(element).find((each) => each.matches(tables));
  if (inside.length > 1) {
    const some = (await describe(inside.slice(0, 8), call)).join(", ");
    throw new PillionError("ambiguous_target", `There are ${inside.length} tables, such as ${some}.`, "Use one's ref.");
  }
  if (only) return only;
  throw new PillionError(
    "element_not_found",
    element ? "There is no table or grid in or around that element." : "The page has no table or grid.",
    "A table in a frame needs a target. Read other lists with snapshot or text.",
  );
}

export const isSwitchedOff = (control: Element): boolean =>
  isDisabled(control) ||
  [control, control.parentElement].some((each) => /(^|[\s_-])disabled\b/i.test(each?.getAttribute("class") ?? ""));

/** The name of a usable control beside the table that leads to other rows. */
function pagerControl(table: Element, words: RegExp): string | undefined {
  const around = selfAndAncestors(table).slice(0, 7);
  const frame = around.findLast(
    (each, up) => up < 3 && getComputedStyle(each).overflowY !== "visible" && each !== document.body,
  );
  const boxes = [table, frame ?? table].map((each) => each.getBoundingClientRect());
  for (const control of around.at(-1)?.querySelectorAll("a[href], button, [role=button]") ?? []) {
    const name = [control.getAttribute("aria-label"), control.textContent, control.getAttribute("title")]
      .map((text) => squeeze(text ?? ""))
      .find((text) => words.test(text));
    if (!name || !isVisible(control) || isSwitchedOff(control) || control.closest("td, [role=gridcell]")) continue;
    const { top, bottom } = control.getBoundingClientRect();
    if (boxes.some((box) => top < box.bottom + pagerReach && bottom > box.top - pagerReach)) return name;
  }
  return undefined;
}

function scrollerOf(row: Element, axis: "X" | "Y"): Element {
  const overflows = (box: Element): boolean =>
    axis === "Y" ? box.scrollHeight > box.clientHeight + 1 : box.scrollWidth > box.clientWidth + 1;
  const scrolls = (box: Element): boolean =>
    box !== document.body && /auto|scroll/.test(getComputedStyle(box)[`overflow${axis}`]) && overflows(box);
  return selfAndAncestors(row).slice(1).find(scrolls) ?? document.scrollingElement ?? document.documentElement;
}

/** The row in the middle is one that scrolls, where the first and last may be pinned. */
const scrollingRow = (rows: GridRow[], table: Element): Element => rows[rows.length >> 1]?.element ?? table;

/** How far down the rows go without a gap, from the top of the scrolling box. */
function coverage(boxes: DOMRect[], top: number): number {
  let reached = top;
  for (const box of boxes.toSorted((a, b) => a.top - b.top)) {
    if (box.top > reached + Math.max(8, box.height / 2)) break;
    reached = Math.max(reached, box.bottom);
  }
  return reached;
}

/** Reads the rows that a table has drawn or, with `scrollTo`, asks it for others. */
export async function viewTable(
  { ref, place, scrollTo }: ContentCalls["table"][0],
  call: RunningCall,
): Promise<TableView> {
  const element = ref === undefined ? undefined : elementOf(ref, call);
  const all = shownTables();
  // Turning a page often replaces the table, and the new one stands where the old one did.
  const table = (!element && place !== undefined && all[place]) || (await tableAt(element, all, call));
  await giveRefs([table], call);
  call.throwIfEnded();
  const rows = rowsOf(table, cellText);
  const row = scrollingRow(rows, table);
  const [down, across] = [scrollerOf(row, "Y"), scrollerOf(row, "X")];
  const isPage = down === document.scrollingElement;
  const top = isPage ? 0 : down.getBoundingClientRect().top + down.clientTop;
  const boxes = rows.map((each) => each.element.getBoundingClientRect());
  const holders = selfAndAncestors(row).slice(1);
  const upTo = holders.includes(down) && !isPage ? down : table;
  const virtual = holders.slice(0, holders.indexOf(upTo) + 1).some((each) => mayBeVirtual(each) && isPartlyDrawn(each));
  const whole = table.getBoundingClientRect();
  const firstTop = boxes[0]?.top ?? top;
  // Above the first row there may be a caption, or the rest of the page.
  const reached = coverage(boxes, down.scrollTop < 1 || whole.top > top ? Math.max(top, firstTop) : top);
  const bottom = Math.min(top + down.clientHeight, isInside(down, table) ? Number.POSITIVE_INFINITY : whole.bottom);
  const view: TableView = {
    ref: refOf(table, call),
    place: all.indexOf(table),
    rows: rows.map(({ index, header, slots }, at) => ({
      // A row with no number is known by where it lies in all that scrolls.
      key:
        index ||
        (header ? at - rows.length - 1e9 : virtual ? Math.round((boxes[at]?.top ?? 0) - top + down.scrollTop) : at),
      header,
      slots,
    })),
    rowCount: numberIn(table, "aria-rowcount"),
    columnCount: numberIn(table, "aria-colcount"),
    virtual,
    busy:
      document.readyState === "loading" ||
      rows.some(isLoadingRow) ||
      table.matches("[aria-busy=true], :has([aria-busy=true])"),
    next: pagerControl(table, forwards),
    previous: pagerControl(table, backwards),
    at: { x: across.scrollLeft, y: down.scrollTop },
    most: { x: across.scrollWidth - across.clientWidth, y: down.scrollHeight - down.clientHeight },
    step: { x: across.clientWidth / 2, y: Math.max(reached - top - down.clientHeight / 4, down.clientHeight / 4) },
    filled: reached >= bottom - Math.max(24, row.getBoundingClientRect().height),
  };
  if (scrollTo) {
    across.scrollTo({ left: scrollTo.x, behavior: "instant" });
    down.scrollTo({ top: scrollTo.y, behavior: "instant" });
  }
  return view;
}
