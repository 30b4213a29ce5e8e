/** Runs pieces of work in the order that they were given. One that fails does not stop those after it. */
export class OneAtATime {
  private last: Promise<void> = Promise.resolve();

  /** Resolves when all the work so far has ended, well or badly. */
  get done(): Promise<void> {
    return this.last;
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    const result = this.last.then(work);
    const ignore = (): void => {};
    this.last = result.then(ignore, ignore);
    return result;
  }
}
