import { waits } from "../../api/contract/limits.ts";

const pressable = "button, select, label.choice, label.tick, #switch";

/** When each control last appeared, and when it last came to where it is. */
const history = new Map<string, { appeared: number; moved: number }>();
let unnamed = 0;

/** A control is known by what it acts on, so a button that now means another row or tab counts as new. */
function keyOf({ dataset }: HTMLElement): string {
  dataset.key ??= String(++unnamed);
  return dataset.key;
}

function positions(): Map<string, string> {
  const visible = [...document.querySelectorAll<HTMLElement>(pressable)].filter((each) => each.checkVisibility());
  return new Map(
    visible.map((control) => {
      const { x, y } = control.getBoundingClientRect();
      return [keyOf(control), `${Math.round(x)} ${Math.round(y)}`];
    }),
  );
}

/** Redraws the popup, and notes which controls that put under a pointer that was aimed at something else. */
export function noteMoves(redraw: () => void): void {
  const before = positions();
  redraw();
  const now = performance.now();
  for (const [key, { moved }] of history) if (now - moved >= waits.armMs) history.delete(key);
  for (const [key, position] of positions()) {
    const appeared = before.has(key) ? (history.get(key)?.appeared ?? Number.NEGATIVE_INFINITY) : now;
    if (before.get(key) !== position) history.set(key, { appeared, moved: now });
  }
}

/** Drops each press that the user cannot have meant: a second click, a held key, or one on a control not yet seen. */
export function guardPresses(onUnseen: () => void): void {
  const drop = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
  };
  const check = (event: MouseEvent): void => {
    const control = (event.target as Element).closest<HTMLElement>(pressable);
    // A list of choices opens as the button goes down, and everything else acts on the click.
    if (!control || !event.isTrusted || control.matches("select") !== (event.type === "mousedown")) return;
    if (event.detail > 1) return void drop(event);
    // The keyboard follows a control that moves, and the switch must never be slow to turn off.
    const since = history.get(keyOf(control))?.[event.detail === 0 ? "appeared" : "moved"];
    if (since === undefined || performance.now() - since >= waits.armMs || control.matches("#switch")) return;
    drop(event);
    onUnseen();
  };
  addEventListener("click", check, true);
  addEventListener("mousedown", check, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event), true);
}
