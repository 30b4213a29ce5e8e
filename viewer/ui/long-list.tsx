import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const rowHeight = 26;
const spareRows = 8;
/** Firefox draws no box taller than about 17 million pixels, so a longer list scrolls more than a pixel a pixel. */
const tallest = 15_000_000;

interface LongListProps {
  label: string;
  count: number;
  /** -1 for none. */
  selected: number;
  select: (index: number) => void;
  /** While it is scrolled to its end, it stays there as rows are added. */
  follows: boolean;
  row: (index: number) => ComponentChildren;
}

/** A list of equal rows that draws only those in view, so its cost does not depend on its length. */
export function LongList({ label, count, selected, select, follows, row }: LongListProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const [{ top, height }, setView] = useState({ top: 0, height: innerHeight });
  const fullHeight = Math.min(count * rowHeight, tallest);
  const pace = fullHeight < tallest ? 1 : (count * rowHeight - height) / (tallest - height);
  const measure = (): void => {
    if (box.current) setView({ top: box.current.scrollTop, height: box.current.clientHeight });
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (follows && isAtEnd.current && selected < 0) box.current?.scrollTo(0, fullHeight);
    measure();
  }, [count]);

  useLayoutEffect(() => {
    if (selected < 0 || !box.current) return;
    const { scrollTop, clientHeight } = box.current;
    const [lowest, highest] = [(selected + 1) * rowHeight - clientHeight, selected * rowHeight];
    box.current.scrollTop = Math.max(lowest, Math.min(highest, scrollTop * pace)) / pace;
    measure();
  }, [selected]);

  const page = Math.floor(height / rowHeight);
  const first = Math.max(0, Math.floor((top * pace) / rowHeight) - spareRows);
  const shown = Math.max(0, Math.min(count - first, page + 2 * spareRows));
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    End: count,
    Home: -count,
  };

  return (
    <div
      ref={box}
      class="long-list"
      role="listbox"
      aria-label={label}
      aria-activedescendant={selected < 0 ? undefined : `row-${selected}`}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < rowHeight;
        measure();
      }}
      onKeyDown={(event) => {
        const step = steps[event.key];
        if (step === undefined || count === 0) return;
        event.preventDefault();
        select(Math.max(0, Math.min(count - 1, selected + step)));
      }}
    >
      <div style={{ height: `${fullHeight}px` }}>
        {Array.from({ length: shown }, (_, n) => first + n).map((index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
          <div
            key={index}
            id={`row-${index}`}
            role="option"
            aria-selected={index === selected}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ top: `${index * rowHeight - top * (pace - 1)}px`, height: `${rowHeight}px` }}
            onClick={() => select(index)}
          >
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
