/** Notices a change in a sequence of values, and allocates nothing while there is none. */
export class Watcher {
  readonly values: unknown[] = [];
  private count = 0;
  private differs = true;

  see(value: unknown): this {
    const at = this.count++;
    if (at < this.values.length && Object.is(this.values[at], value)) return this;
    this.values[at] = value;
    this.differs = true;
    return this;
  }

  /** Ends a sequence, and says whether it differs from the one before. */
  hasChanged(): boolean {
    const changed = this.differs || this.count !== this.values.length;
    if (changed) this.values.length = this.count;
    this.count = 0;
    this.differs = false;
    return changed;
  }
}
