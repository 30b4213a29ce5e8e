import type { Level } from "../../api/contract/fields.ts";

export function byId<E extends HTMLElement = HTMLInputElement>(id: string): E {
  return document.getElementById(id) as E;
}

/** Titles come from pages, so everything shown goes in as text. */
export function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function show(id: string, visible: boolean): void {
  byId(id).hidden = !visible;
}

/** Shows a paragraph only while it has something to say. */
export function say(id: string, text: string): void {
  setText(id, text);
  show(id, text !== "");
}

export interface Row {
  /** What the row's controls act on. */
  key: string;
  name: string;
  detail?: string | undefined;
  /** Someone else's words. */
  quote?: string;
  level?: { value: Level; choose(level: Level): void };
  buttons?: { label: string; press(): void }[];
}

/** Redraws only the rows that have changed. The keyboard stays on its control, and never passes to another row's. */
export function setRows(id: string, rows: Row[]): void {
  const list = byId<HTMLElement>(id);
  const focused = list.contains(document.activeElement) ? (document.activeElement as HTMLElement) : undefined;
  const old = new Map([...list.querySelectorAll("li")].map((item) => [item.dataset.content, item]));
  const items = rows.map((row) => {
    const item = old.get(JSON.stringify(row)) ?? drawRow(id, row);
    old.delete(item.dataset.content);
    // A choice that was refused goes back.
    if (row.level) Object.assign(item.querySelector("select") ?? {}, { value: row.level.value });
    return item;
  });
  for (const item of [...list.children]) if (!items.includes(item as HTMLLIElement)) item.remove();
  for (const [index, item] of items.entries())
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
  if (!focused || document.activeElement === focused) return;
  const controls = [...list.querySelectorAll<HTMLElement>("[data-key]")];
  const same = controls.find(({ dataset }) => dataset.key === focused.dataset.key);
  list.tabIndex = -1;
  const fallback = rows.length > 0 ? list : (list.closest("details")?.querySelector("summary") ?? byId("summary"));
  (same ?? fallback).focus({ preventScroll: true });
}

function drawRow(listId: string, row: Row): HTMLLIElement {
  const { key, name, detail, quote, level, buttons = [] } = row;
  const make = <Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ) => Object.assign(document.createElement(tag), properties);
  const words = make("div", { className: "name" });
  words.append(make("b", { textContent: name, title: name }));
  if (detail) words.append(make("small", { textContent: detail }));
  if (quote) words.append(make("q", { textContent: quote }));
  const item = make("li");
  item.dataset.content = JSON.stringify(row);
  item.append(words);
  const add = (control: HTMLElement, label: string): void => {
    control.ariaLabel = `${label}: ${name}`;
    control.dataset.key = `${listId} ${key} ${label}`;
    item.append(control);
  };
  if (level) {
    const select = document.createElement("select");
    select.onchange = () => level.choose(select.value as Level);
    select.append(new Option("Read", "read"), new Option("Control", "control"));
    add(select, "Level");
  }
  for (const { label, press } of buttons) add(make("button", { textContent: label, onclick: press }), label);
  return item;
}
