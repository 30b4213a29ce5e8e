const kept = 1_000;

/** A map that keeps only its newest entries. It joins facts that the browser reports apart, but close in time. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= kept) this.delete(this.keys().next().value as string);
    return super.set(key, value);
  }
}
