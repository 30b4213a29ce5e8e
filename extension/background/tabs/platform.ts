export interface TabsPlatform {
  /** Starts a reload in which every request can be patched and, with `captured`, seen. */
  reload(tabId: number, captured: boolean): Promise<void>;
}
