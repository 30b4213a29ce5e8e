import type { ResourceType } from "../../../api/contract/events.ts";

export interface GuardPlatform {
  /** Resolves once the browser cancels what `guard` now says. It is called again after every change. */
  enforceGuard(guard: Guard): Promise<void>;
}

/** A request that was cancelled. Its URL is left out, so that nothing can pass it on. */
export interface Cancelled {
  method: string;
  resourceType: ResourceType;
}

/** What began a navigation: the browser's own controls, pillion, or a page. */
export type Navigator = "browser" | "extension" | "page";

/** The guarded tabs, as the platform that cancels their requests sees them. */
export interface Guard {
  /** The hosts to keep them from. Empty when there is nothing to enforce. */
  blocked(): readonly string[];
  tabIds(): number[];
  /** The hosts of the documents in one guarded tab, or in all. They identify the requests that have no tab yet. */
  hosts(tabId?: number): string[];
  /** Set while pillion opens a tab whose id is not known yet. It resolves when that tab is guarded. */
  opening(): Promise<unknown> | undefined;
  /** An action is running or has just run, so a guarded page may open a pop-up. */
  acting(): boolean;
  /** A page that is not guarded opened this tab. */
  openedByUser(tabId: number): boolean;
  isUsersNavigation(tabId: number, by: Navigator): boolean;
  /** `from` is the host of the page or worker that made the request. */
  cancelled(tabId: number, from: string, request: Cancelled): void;
  /** The tab now shows an error page, so the agent's code in it is gone. */
  emptied(tabId: number, byUser: boolean): Promise<void>;
}
