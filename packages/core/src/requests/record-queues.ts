/** Runs work after all earlier work on the same record. */
export type InOrder = (work: () => Promise<void>) => Promise<void>;

/** Keeps the writes to each request's record in order. One request never waits for another's round trips. */
export class RecordQueues {
  /** By request id: the end of its latest work, for as long as that runs. */
  readonly #last = new Map<string, Promise<void>>();

  of(request: string): InOrder {
    return (work) => {
      const done = Promise.resolve(this.#last.get(request)).then(work);
      const forget = (): void => {
        if (this.#last.get(request) === last) this.#last.delete(request);
      };
      const last: Promise<void> = done.then(forget, forget);
      this.#last.set(request, last);
      return done;
    };
  }

  /** Resolves once all work so far is done, or has failed. */
  async settled(): Promise<void> {
    await Promise.all(this.#last.values());
  }
}
