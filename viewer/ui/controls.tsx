import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Failure, toFailure } from "../../api/contract/errors.ts";
import { waits } from "../../api/contract/limits.ts";
import { Problem } from "./load.tsx";

interface Work {
  isBusy: boolean;
  failure: Failure | undefined;
  run(work: () => Promise<unknown>): Promise<void>;
  dismiss(): void;
}

/** Does one thing at a time for the user, and keeps its failure. */
export function useWork(): Work {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const dismiss = (): void => setFailure(undefined);
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (isBusy) return;
    setBusy(true);
    dismiss();
    await work().catch((error) => setFailure(toFailure(error)));
    setBusy(false);
  };
  return { isBusy, failure, run, dismiss };
}

interface DialogProps {
  title: string;
  /** Without it, the dialog stays. */
  onClose?: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => void setTimeout(() => opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose ?? (() => dialog.current?.showModal())}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

interface ActionProps {
  does: () => Promise<unknown>;
  class?: string;
  children: ComponentChildren;
}

/** A button whose work takes a while, and may fail. */
export function Action({ does, class: look, children }: ActionProps): VNode {
  const { isBusy, failure, run, dismiss } = useWork();
  return (
    <>
      <button type="button" class={look} aria-busy={isBusy} onClick={() => run(does)}>
        {children}
      </button>
      {failure && (
        <Dialog title="That did not work" onClose={dismiss}>
          <Problem failure={failure} />
          <div class="buttons">
            <button type="button" onClick={dismiss}>
              Close
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function Copy({ label, text }: { label: string; text: () => string | Promise<string> }): VNode {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(await text());
    setCopied(true);
    setTimeout(() => setCopied(false), waits.viewerCopiedMs);
  };
  return <Action does={copy}>{isCopied ? "Copied" : label}</Action>;
}

interface FormProps {
  submit: string;
  isDanger?: boolean;
  does: (fields: Record<string, string | undefined>) => Promise<unknown>;
  onClose?: () => void;
  children: ComponentChildren;
}

export function Form({ submit, isDanger, does, onClose, children }: FormProps): VNode {
  const { isBusy, failure, run } = useWork();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const fields = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
        void run(() => does(fields).then(onClose));
      }}
    >
      {children}
      {failure && <Problem failure={failure} />}
      <div class="buttons">
        {onClose && (
          <button type="button" onClick={onClose}>
            Cancel
          </button>
        )}
        <button type="submit" class={isDanger ? "danger" : "primary"} aria-busy={isBusy}>
          {submit}
        </button>
      </div>
    </form>
  );
}

interface AskingProps {
  label: string;
  title: string;
  class?: string;
  children: (close: () => void) => ComponentChildren;
}

/** A button that opens a dialog. */
export function Asking({ label, title, class: look, children }: AskingProps): VNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <button type="button" class={look} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && (
        <Dialog title={title} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}

interface ChoicesProps {
  label: string;
  choices: readonly string[];
  chosen: string;
  choose: (choice: string) => void;
}

export function Choices({ label, choices, chosen, choose }: ChoicesProps): VNode {
  return (
    <fieldset class="choices" aria-label={label}>
      {choices.map((choice) => (
        <button key={choice} type="button" aria-pressed={choice === chosen} onClick={() => choose(choice)}>
          {choice}
        </button>
      ))}
    </fieldset>
  );
}

/** Names and values. A pair with no value is left out. */
export function Facts({ of }: { of: [string, ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {of.flatMap(([name, value]) =>
        value === undefined || value === false ? [] : [<dt key={null}>{name}</dt>, <dd key={null}>{value}</dd>],
      )}
    </dl>
  );
}
