/** Runs work that shares any key one after another, in the order of the calls. Other work does not wait for it. */
export class KeyedQueue {
  readonly #last = new Map<string, Promise<void>>();

  run<T>(keys: readonly string[], work: () => Promise<T>): Promise<T> {
    const result = Promise.all(keys.map((key) => this.#last.get(key))).then(work);
    const leave = (): void => {
      for (const key of keys) if (this.#last.get(key) === done) this.#last.delete(key);
    };
    const done = result.then(leave, leave);
    for (const key of keys) this.#last.set(key, done);
    return result;
  }

  /** Resolves once all work so far is done, or has failed. */
  async settled(): Promise<void> {
    await Promise.all(this.#last.values());
  }
}
