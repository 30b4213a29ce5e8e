import { PillionError } from "../../../api/contract/errors.ts";
import { isSecretName } from "../../../api/contract/redaction/secret-names.ts";

const oncePasswords = new WeakSet<Element>();
/** The latest of those, since a page may unmask one by putting another field in its place. */
let latest: HTMLInputElement[] = [];

function remember(field: HTMLInputElement): void {
  if (!oncePasswords.has(field)) latest = [...latest.slice(-50), field];
  oncePasswords.add(field);
}

/** Notes fields that stop being `type=password`, as "show password" makes them, and reports what such fields are called. */
export function watchPasswordFields(
  signal: AbortSignal,
  roots: () => (Document | ShadowRoot)[],
  learn: (name: string) => void,
): void {
  const observer = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes)
      if (oldValue?.toLowerCase() === "password") remember(target as HTMLInputElement);
  });
  const noteIn = (root: Document | ShadowRoot): void => {
    observer.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
    for (const field of root.querySelectorAll<HTMLInputElement>("input[type=password]")) {
      remember(field);
      for (const name of [field.name, field.id]) if (name) learn(name);
    }
  };
  const noteAll = (): void => roots().forEach(noteIn);
  noteAll();
  document.addEventListener("DOMContentLoaded", noteAll, { signal });
  const noteNear = (event: Event): void => {
    const target = event.composedPath()[0] as Element;
    if (target instanceof HTMLInputElement ? target.type === "password" : target.localName?.includes("-")) noteAll();
  };
  for (const type of ["focusin", "change"]) window.addEventListener(type, noteNear, { signal, capture: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

const passwordWords =
  /pass(word|wort|wd|code|phrase)|pwd|\bpin\b|contraseña|mot de passe|senha|wachtwoord|пароль|密码|密碼|パスワード|비밀번호/i;

/** A field that was unmasked before pillion came to the page is known only by what it is called. */
export function holdsSecret(element: Element): boolean {
  if (element.localName !== "input" && element.localName !== "textarea") return false;
  const field = element as HTMLInputElement;
  if (/^(button|submit|reset|checkbox|radio|image|file)$/.test(field.type)) return false;
  const replaces = (old: HTMLInputElement): boolean =>
    (["value", "id", "name"] as const).some((key) => old[key] !== "" && old[key] === field[key]);
  if (field.type === "password" || latest.some((old) => !old.isConnected && replaces(old))) remember(field);
  if (oncePasswords.has(field) || isSecretName(field.name) || isSecretName(field.id)) return true;
  const attributes = ["autocomplete", "name", "id", "class", "placeholder", "aria-label", "title"];
  const labels = Array.from(field.labels ?? [], (label) => label.textContent);
  const masked = /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
  return masked || passwordWords.test([...attributes.map((name) => field.getAttribute(name)), ...labels].join(" "));
}

/** Where a password is mirrored into an attribute, `[value^="a"]` would give it away a letter at a time. */
export function refuseGuessing(selector: string, roots: (Document | ShadowRoot)[]): void {
  if (!selector.includes("=")) return;
  const plain = selector
    .replace(/\/\*.*?\*\//gs, "")
    .replace(
      /\\([\da-f]{1,6})\s?|\\(.)/gis,
      (_, hex, literal) => literal ?? String.fromCharCode(Number.parseInt(hex, 16)),
    );
  const tested = Array.from(plain.matchAll(/[[|]\s*(value|data-[\w-]+)\s*[~|^$*]?=/gi), ([, name = ""]) => name);
  if (tested.length === 0) return;
  const fields = roots
    .flatMap((root) => [...root.querySelectorAll("input")])
    .filter((field) => field.type !== "hidden" && holdsSecret(field));
  const mirror = tested.find((name) =>
    fields.some(
      (field) => field.getAttribute(name) && (/^value$/i.test(name) || field.getAttribute(name) === field.value),
    ),
  );
  if (!mirror) return;
  throw new PillionError(
    "invalid_request",
    `A selector cannot test "${mirror}" while a password is in that attribute.`,
    "Select by id, name or position.",
  );
}
