/** Tells listeners and waiters that something changed. */
export class Signal<Detail extends unknown[] = []> {
  readonly #listeners = new Set<(...detail: Detail) => void>();

  /** Returns the function that stops listening. */
  on(listener: (...detail: Detail) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  emit(...detail: Detail): void {
    for (const listener of [...this.#listeners]) listener(...detail);
  }

  /** True at the next change; false if `timeoutMs` passes or `abort` fires first. */
  next(timeoutMs: number, abort?: AbortSignal): Promise<boolean> {
    if (abort?.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const finish = (changed: boolean): void => {
        stop();
        clearTimeout(timer);
        abort?.removeEventListener("abort", giveUp);
        resolve(changed);
      };
      const giveUp = (): void => finish(false);
      const stop = this.on(() => finish(true));
      const timer = timeoutMs < 2 ** 31 ? setTimeout(giveUp, timeoutMs) : undefined;
      abort?.addEventListener("abort", giveUp);
    });
  }
}
