import { limits } from "../../../../api/contract/limits.ts";
import type { DialogPlan } from "../../../../api/contract/operations/actions.ts";
import { pointer } from "../../../content/acting/synthetic/mouse.ts";
import { opensTab } from "../../../content/acting/synthetic/new-tabs.ts";
import { nextTask } from "../../../content/dom/next-task.ts";
import type { Notice, RunningCall } from "../../../content/protocol.ts";

declare function exportFunction<F>(fn: F, scope: object): F;

type PageFunction = (...values: unknown[]) => unknown;
const page = (window as unknown as { wrappedJSObject: Record<string, PageFunction> }).wrappedJSObject;

let action: { plan: DialogPlan; call: RunningCall; until: number; stop: AbortController } | undefined;

/** Input has just been made, so dialogs are the agent's for a while longer. */
export function extendActionHooks(): void {
  if (action) action.until = Date.now() + (document.hidden ? limits.hiddenDialogMs : limits.dialogMs);
}

async function noteFormTab(event: SubmitEvent): Promise<void> {
  const form = event.target as HTMLFormElement;
  if (!opensTab(event.submitter?.getAttribute("formtarget") ?? form.getAttribute("target") ?? undefined)) return;
  await nextTask();
  if (event.defaultPrevented) return;
  const url = new URL(form.getAttribute("action") ?? "", document.baseURI);
  url.search = String(
    new URLSearchParams(
      Array.from(form.elements as Iterable<HTMLInputElement>)
        .filter(isSent)
        .map(({ name, value }) => [name, value]),
    ),
  );
  notice(
    form.method === "get"
      ? { blockedTab: url.href }
      : {
          error:
            "The form posts to a new tab, which Firefox's pop-up blocker refuses unless the site is allowed pop-ups.",
        },
  );
}

const isSent = ({ name, type, checked, disabled }: HTMLInputElement): boolean =>
  !!name && !disabled && !/submit|button|reset|file|image/.test(type) && (checked || !/checkbox|radio/.test(type));

export function notice(news: Notice): void {
  action?.call.notice(news);
}

/**
 * For the time of an action, answers the page's dialogs, which would hold everything up, and notes its errors and the
 * tabs that the pop-up blocker refuses it. The user's own key or click ends that at once.
 */
export function installActionHooks(plan: DialogPlan, call: RunningCall): object {
  const first = !action;
  action = { plan, call, until: 0, stop: action?.stop ?? new AbortController() };
  extendActionHooks();
  if (!first) return {};
  const { stop } = action;
  const { signal } = stop;
  signal.addEventListener("abort", () => (action = undefined));
  const expire = (): void => {
    if (action?.stop === stop && Date.now() < action.until) setTimeout(expire, action.until - Date.now());
    else stop.abort();
  };
  expire();

  const override = (
    name: string,
    act: (original: () => unknown, values: unknown[], self: unknown) => unknown,
    owner = page,
  ): void => {
    const original = owner[name] as PageFunction;
    const own = exportFunction(function (this: unknown, ...values: unknown[]) {
      const pass = (): unknown => original.call(owner === page ? page : this, ...values);
      return signal.aborted || Date.now() > (action?.until ?? 0) ? pass() : act(pass, values, this);
    }, window);
    owner[name] = own;
    const installed = owner[name];
    signal.addEventListener("abort", () => owner[name] === installed && Object.assign(owner, { [name]: original }));
  };
  for (const type of ["alert", "confirm", "prompt"]) {
    // A page that has put its own in the browser's place shows no dialog.
    if (!/\[native code\]/.test(String(page[type]))) continue;
    override(type, (_, [message = "", preset = ""]) => {
      const { dialog, dialogText } = action?.plan ?? {};
      const accepted = dialog === "accept";
      action?.call.notice({
        dialog: { type, message: String(message), state: accepted ? "accepted" : "dismissed" },
      });
      return type === "confirm"
        ? accepted
        : type === "prompt"
          ? accepted
            ? (dialogText ?? String(preset))
            : null
          : undefined;
    });
  }
  override("open", (open, [url]) => {
    const opened = open();
    if (!opened && URL.canParse(String(url), document.baseURI))
      notice({ blockedTab: new URL(String(url), document.baseURI).href });
    return opened;
  });

  // The browser knows of no pointer behind a synthetic event, and would throw.
  const elements = (page.Element as unknown as { prototype: typeof page }).prototype;
  override("setPointerCapture", (_, __, self) => void Object.assign(pointer, { capturedBy: self }), elements);
  override("releasePointerCapture", () => void Object.assign(pointer, { capturedBy: undefined }), elements);
  override("hasPointerCapture", (_, __, self) => pointer.capturedBy?.isSameNode(self as Node) === true, elements);

  const options = { signal, capture: true };
  for (const type of ["pointerdown", "keydown"])
    window.addEventListener(type, (event) => event.isTrusted && stop.abort(), options);
  window.addEventListener(
    "error",
    ({ message }) => message && action?.call.notice({ error: message.replace(/^uncaught exception: /, "") }),
    options,
  );
  window.addEventListener("submit", noteFormTab, options);
  window.addEventListener(
    "unhandledrejection",
    ({ reason }) => action?.call.notice({ error: String(reason) }),
    options,
  );
  return {};
}
