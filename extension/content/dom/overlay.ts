import { waits } from "../../../api/contract/limits.ts";
import type { Point } from "../protocol.ts";
import { markOurs } from "./shadow.ts";

const color = "#b45309";
const hostStyle =
  "all: initial; position: fixed; width: 0; height: 0; z-index: 2147483647; display: block; pointer-events: none; visibility: visible";
const margin = 12;
const mountsAtOnce = 20;
/** How many screenshots are being taken. */
let screenshots = 0;
let overlay: Overlay | undefined;
let firstShownAt = Number.POSITIVE_INFINITY;

/** The frame and label on a tab that is being driven. Styles are set one by one, which no page's policy forbids. */
class Overlay {
  private readonly host = document.createElement("pillion-overlay");
  // The popover is inside the shadow root, where the page's rules for `::backdrop` do not reach it.
  private readonly frame = Object.assign(part("div", hostStyle), { popover: "manual" });
  private readonly label = part(
    "div",
    `position: fixed; left: 50%; bottom: 0; translate: -50%; display: flex; align-items: center; gap: 10px; padding: 4px 5px 4px 12px;
     border-radius: 8px; margin: 8px 0; background: ${color}; color: #fff; font: 600 13px/20px system-ui, sans-serif; white-space: nowrap`,
  );
  private readonly name = part("bdi", "max-width: 40vw; overflow: hidden; text-overflow: ellipsis");
  private readonly observer = new MutationObserver(() => this.mount());
  private attributes = "";
  private mounts = 0;

  constructor(onStop: () => void) {
    const stop = part(
      "button",
      `padding: 0 10px; border: 0; border-radius: 5px; background: #fff; color: ${color}; font: inherit; cursor: pointer; pointer-events: auto`,
    );
    Object.assign(stop, { textContent: "Stop", tabIndex: -1 });
    stop.addEventListener("click", (event) => event.isTrusted && onStop());
    // Pressing it is nothing to the page, and leaves the focus where it was.
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      stop.addEventListener(type, (event) => {
        event.stopPropagation();
        event.preventDefault();
      });
    }
    const words = part("span", "display: flex; white-space: pre");
    words.append(this.name, " is driving this tab");
    this.label.append(words, stop);
    // Four strips, since one box the size of the viewport has all of it drawn again at each screenshot.
    const edges = ["0 0 auto", "auto 0 0", "0 auto 0 0", "0 0 0 auto"].map((inset) =>
      part("div", `position: fixed; inset: ${inset}; padding: 1.5px; background: ${color}`),
    );
    this.frame.append(...edges, this.label);
    this.host.attachShadow({ mode: "closed" }).append(this.frame);
    markOurs(this.host);
    this.mount();
  }

  show(name: string): void {
    this.name.textContent = name;
  }

  /** Gets out of the way of a point that an agent is about to use. */
  avoid(point: Point): void {
    const { left, right, top, bottom } = this.label.getBoundingClientRect();
    if (point.x < left - margin || point.x > right + margin || point.y < top - margin || point.y > bottom + margin)
      return;
    const up = point.y > innerHeight / 2;
    Object.assign(this.label.style, { top: up ? "0" : "auto", bottom: up ? "auto" : "0" });
  }

  redraw(): void {
    this.frame.style.visibility = screenshots > 0 ? "hidden" : "visible";
  }

  remove(): void {
    this.observer.disconnect();
    this.host.remove();
  }

  /** Puts it in the page, and back again whenever the page takes it out or restyles it. */
  private mount(): void {
    const { host, observer } = this;
    const root = document.documentElement;
    observer.disconnect();
    if (root && (host.parentNode !== root || host.outerHTML !== this.attributes)) {
      for (const { name } of [...host.attributes]) host.removeAttribute(name);
      host.style.cssText = hostStyle.replace(/;|$/g, " !important;");
      // A page that takes it out at once, each time, must not be held up by that.
      if (this.mounts++ < mountsAtOnce) root.append(host);
      else return void setTimeout(() => this.retry(), waits.labelRetryMs);
      this.frame.showPopover();
      this.attributes = host.outerHTML;
    }
    observer.observe(document, { childList: true });
    if (root) observer.observe(root, { childList: true });
    observer.observe(host, { attributes: true });
  }

  private retry(): void {
    this.mounts = 0;
    if (overlay === this) this.mount();
  }
}

function part<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, style: string): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.style.cssText = style;
  return element;
}

/** Without a name, it goes. */
export function showOverlay(name: string | null, onStop: () => void): void {
  if (name === null || !(document.documentElement instanceof HTMLElement)) {
    overlay?.remove();
    overlay = undefined;
  } else {
    firstShownAt = Math.min(firstShownAt, performance.now());
    overlay ??= new Overlay(onStop);
    overlay.show(name);
    overlay.redraw();
  }
}

/** By the document's clock. From then on, a paint may be the label's. */
export function labelFirstShownAt(): number {
  return firstShownAt;
}

export function avoidOverlay(point: Point): void {
  overlay?.avoid(point);
}

/** Hides it for a screenshot. Gives the function that shows it again. */
export function hideOverlay(): () => void {
  const count = (change: number): void => {
    screenshots += change;
    overlay?.redraw();
  };
  count(1);
  return () => count(-1);
}
