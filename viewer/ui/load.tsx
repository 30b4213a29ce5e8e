import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { type Failure, toFailure } from "../../api/contract/errors.ts";
import { waits } from "../../api/contract/limits.ts";

export interface Load<Value> {
  value?: Value | undefined;
  failure?: Failure | undefined;
  again(): void;
}

/** Loads a value, and loads it anew when `key` changes. With `refresh`, it keeps it fresh while the page is seen. */
export function useLoad<Value>(key: string, get: () => Promise<Value>, refresh = false): Load<Value> {
  const [state, setState] = useState<{ key?: string; value?: Value | undefined; failure?: Failure }>({});
  const [round, setRound] = useState(0);
  // Not `useEffect`, which would wait for a frame before each of the calls that follow one another.
  useLayoutEffect(() => {
    let isOver = false;
    let timer: number | undefined;
    const later = (): void => {
      if (refresh && !isOver) timer = setTimeout(() => (document.hidden ? later() : load()), waits.viewerRefreshMs);
    };
    const load = (): void =>
      void get()
        .then(
          (value) => isOver || setState({ key, value }),
          (error) =>
            isOver ||
            setState((last) => ({ key, value: last.key === key ? last.value : undefined, failure: toFailure(error) })),
        )
        .then(later);
    load();
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }, [key, round, refresh]);
  return { ...(state.key === key && state), again: () => setRound((last) => last + 1) };
}

export function Problem({ failure, again }: { failure: Failure; again?: () => void }): VNode {
  return (
    <div class="problem" role="alert">
      <p>
        <strong>{failure.message}</strong> {failure.hint}
      </p>
      {again && (
        <button type="button" onClick={again}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Loading({ what }: { what: string }): VNode {
  return (
    <p class="loading" role="status">
      Loading {what}…
    </p>
  );
}

interface LoadedProps<Value> {
  load: Load<Value>;
  what: string;
  children: (value: Value) => ComponentChildren;
}

/** A value that could not be refreshed stays, under the reason. */
export function Loaded<Value>({ load: { value, failure, again }, what, children }: LoadedProps<Value>): VNode {
  return (
    <>
      {failure && <Problem failure={failure} again={again} />}
      {value === undefined ? !failure && <Loading what={what} /> : children(value)}
    </>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Says what an answer lacks. */
export function Caveat({ children }: { children: ComponentChildren }): VNode | null {
  return children ? <p class="caveat">{children}</p> : null;
}
