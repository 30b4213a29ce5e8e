import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components, and draws them again when it changes. */
export class Store<Value> extends EventTarget {
  constructor(public value: Value) {
    super();
  }

  set(value: Value): void {
    this.value = value;
    this.dispatchEvent(new Event("change"));
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  const [, redraw] = useState(store.value);
  useLayoutEffect(() => {
    const changed = (): void => redraw(store.value);
    changed();
    store.addEventListener("change", changed);
    return () => store.removeEventListener("change", changed);
  }, [store]);
  return store.value;
}
