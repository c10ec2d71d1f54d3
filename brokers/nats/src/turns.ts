import pLimit from "p-limit";

/** Runs tasks that share any name one after another, in the order of the calls. Other tasks do not wait for them. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  take<T>(names: readonly string[], task: () => Promise<T>): Promise<T> {
    const result = Promise.all(names.map((name) => this.#last.get(name))).then(task);
    const leave = (): void => {
      for (const name of names) if (this.#last.get(name) === done) this.#last.delete(name);
    };
    const done = result.then(leave, leave);
    for (const name of names) this.#last.set(name, done);
    return result;
  }
}

/** Bounds the requests in flight: a server drops a client that it has too much waiting for. */
export function requestAll<T, R>(items: readonly T[], request: (item: T) => Promise<R>): Promise<R[]> {
  return pLimit(256).map(items, request);
}
