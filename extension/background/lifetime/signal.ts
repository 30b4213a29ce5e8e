export type Release = () => void;

interface BrowserEvent<Listener, Extra extends unknown[]> {
  addListener(listener: Listener, ...extra: Extra): void;
  removeListener(listener: Listener): void;
}

export function listen<Listener, Extra extends unknown[]>(
  event: BrowserEvent<Listener, Extra>,
  listener: NoInfer<Listener>,
  ...extra: NoInfer<Extra>
): Release {
  event.addListener(listener, ...extra);
  return () => event.removeListener(listener);
}

export function releaseAll(...releases: Release[]): Release {
  return () => {
    for (const release of releases.splice(0)) release();
  };
}

let hooks = 0;

/** Counts hooks into tabs, such as network listeners and registered scripts, for the status's `listeners`. */
export function countedHooks(...releases: Release[]): Release {
  const count = releases.length;
  hooks += count;
  return releaseAll(...releases, () => {
    hooks -= count;
  });
}

export function hookCount(): number {
  return hooks;
}

/** A set of listeners for the extension's own events. */
export class Signal<Args extends unknown[] = []> {
  private readonly listeners = new Set<(...args: Args) => void>();

  on(listener: (...args: Args) => void): Release {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(...args: Args): void {
    for (const listener of [...this.listeners]) listener(...args);
  }
}
