import type { Link } from "../link/link.ts";

const saveEvery = 100;

/** Hands out ref numbers, each once for as long as the browser runs. */
export class RefNumbers {
  /** What the bridge has this browser's refs start with, to tell them from another browser's. */
  letter = "e";
  private saved: number;

  private constructor(private next: number) {
    this.saved = next;
  }

  static async load(link: Link): Promise<RefNumbers> {
    const { refs = 1 } = await chrome.storage.session.get<{ refs?: number }>("refs");
    const numbers = new RefNumbers(refs);
    link.called.on(({ refs: letter }) => Object.assign(numbers, { letter }));
    return numbers;
  }

  lease(count: number): number {
    const first = this.next;
    this.next += count;
    if (this.next > this.saved) {
      this.saved = this.next + saveEvery;
      void chrome.storage.session.set({ refs: this.saved });
    }
    return first;
  }
}
