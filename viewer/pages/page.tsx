import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { limits } from "../../api/contract/limits.ts";
import { number } from "../ui/format.ts";
import { linkTo, place } from "../ui/place.ts";
import { useStore } from "../ui/store.ts";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · pillion`;
  }, [title]);
}

interface PageProps {
  title: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, actions, children }: PageProps): VNode {
  useTitle(title);
  return (
    <div class="page">
      <header class="title">
        <h1 class="grow">{title}</h1>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </div>
  );
}

const limit = limits.viewerPageItems;

/** The part of a list that the URL asks for. */
export function useListPage(): { offset: number; limit: number } {
  return { offset: Number(useStore(place).query.from) || 0, limit };
}

export function Pager({ total }: { total: number }): VNode | null {
  const { offset } = useListPage();
  const from = (first: number): string => linkTo(place.value.path, { from: String(Math.max(0, first)) });
  if (total <= limit && offset === 0) return null;
  return (
    <nav class="actions" aria-label="Pages">
      <span class="quiet grow">
        {number(Math.min(offset + 1, total))} to {number(Math.min(offset + limit, total))} of {number(total)}
      </span>
      {offset > 0 && <a href={from(offset - limit)}>Newer</a>}
      {offset + limit < total && <a href={from(offset + limit)}>Older</a>}
    </nav>
  );
}
