/** An element that is not displayed, although no style that pillion could read in the page hides it. */
export interface HiddenElement {
  /** Its opening tag in short, its first words and its ref. */
  label: string;
  documentUrl: string;
  /** False when the page has a sheet that could not be read, which may be what hides it. */
  certain: boolean;
  /** The ids and classes that it has, by which a list's simplest rules are picked. */
  names: string[];
  /** The places, among the selectors asked about, of those that match it. */
  matches: number[];
}

export interface HiddenElements {
  elements: HiddenElement[];
  /** A limit ended the search, or a frame did not answer. */
  incomplete: boolean;
}
