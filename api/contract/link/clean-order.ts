/** What a clean browser needs to load a tab's page, and to keep within the grants that the tab has. */
export interface CleanOrder {
  tab: string;
  /** As it really is. It goes to the clean browser over the link, and nowhere else. */
  realUrl: string;
  url: string;
  /** What redaction hides in `realUrl`, which the clean browser could not know to hide. */
  hiddenParts: string[];
  blocked: string[];
  /** The origins that the caller may see in the tab, or null for all. */
  origins: string[] | null;
  isFirefox: boolean;
}
