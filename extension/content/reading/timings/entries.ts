import type { RunningCall } from "../../protocol.ts";

/** The entries that TypeScript's library lacks, or lacks fields of. */
interface Entries {
  navigation: PerformanceNavigationTiming & { activationStart?: number };
  resource: PerformanceResourceTiming & { renderBlockingStatus?: string };
  paint: PerformanceEntry;
  "visibility-state": PerformanceEntry;
  "largest-contentful-paint": PerformanceEntry & { element: Element | null; url: string };
  "layout-shift": PerformanceEntry & {
    value: number;
    hadRecentInput: boolean;
    sources: { node: Node | null; previousRect: DOMRectReadOnly; currentRect: DOMRectReadOnly }[];
  };
  event: PerformanceEventTiming & { interactionId?: number };
  "first-input": Entries["event"];
  "long-animation-frame": PerformanceEntry & {
    styleAndLayoutStart: number;
    scripts: (PerformanceEntry & { sourceURL: string; sourceFunctionName: string; invoker: string })[];
  };
}

export type Entry<Type extends keyof Entries> = Entries[Type];

/** How many entries a browser keeps for an observer that comes late. */
const kept = { resource: 250, "layout-shift": 150, event: 150, "long-animation-frame": 200 } as const;
/** The shortest interaction that a browser reports to an observer that is already there. */
const shortestEvent = 16;

const watched = new Map<keyof Entries, () => PerformanceEntry[]>();
/** Those of which the browser may have dropped some before the watch began. */
const overflowed = new Set<keyof Entries>();

export const isSupported = (type: keyof Entries): boolean => PerformanceObserver.supportedEntryTypes.includes(type);

function observe(type: keyof Entries): { read(): PerformanceEntry[]; stop(): void } {
  let entries: PerformanceEntry[] = [];
  const add = (more: PerformanceEntry[]) => (entries = [...entries, ...more]);
  const observer = new PerformanceObserver((list) => add(list.getEntries()));
  if (isSupported(type))
    observer.observe({ type, buffered: true, durationThreshold: shortestEvent } as PerformanceObserverInit);
  const read = (): PerformanceEntry[] => add(observer.takeRecords());
  if (read().length >= (kept[type as keyof typeof kept] ?? Number.POSITIVE_INFINITY)) overflowed.add(type);
  return { read, stop: () => observer.disconnect() };
}

/** Until the call ends, keeps the entries that the browser would drop. */
export function watchEntries(_: object, call: RunningCall): object {
  for (const type of Object.keys(kept) as (keyof typeof kept)[]) {
    const { read, stop } = observe(type);
    watched.set(type, read);
    call.onEnd(() => {
      stop();
      if (watched.get(type) === read) watched.delete(type);
    });
  }
  return {};
}

export function entriesOf<Type extends keyof Entries>(type: Type): Entries[Type][] {
  const read = watched.get(type);
  if (read) return read() as Entries[Type][];
  const observer = observe(type);
  const entries = observer.read();
  observer.stop();
  return entries as Entries[Type][];
}

export function overflowedTypes(): string[] {
  return [...overflowed];
}
