import type { Bridge } from "@bridge-harness/core";
import { listTasks, type Task, watchTasks } from "@bridge-harness/tasks/internal";

export interface Snapshot {
  /** Rises with any change of a task. */
  readonly revision: number;
  readonly count: number;
  readonly byRepository: ReadonlyMap<string, readonly Task[]>;
}

/** Up to so many tasks are read faster than a person notices. */
const mostAwaited = 1000;

/** Every repository's tasks. They are read again only after a change, and never twice at once. */
export class KnownTasks {
  readonly #bridge: Bridge;
  #isWatching = false;
  #changes = 0;
  #known: Snapshot | undefined;
  #reading: Promise<void> | undefined;
  #hasFailed = false;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** With every change that was heard of before this call. */
  async current(): Promise<Snapshot> {
    const wanted = this.#changes;
    while (!this.#known || this.#known.revision < wanted) {
      this.#reading ??= this.#read().finally(() => {
        this.#reading = undefined;
      });
      await this.#reading;
    }
    return this.#known;
  }

  /** Many tasks are given as they were last read, and are read again meanwhile. After a failure, the next call waits. */
  async recent(): Promise<Snapshot> {
    const known = this.#known;
    if (!known || known.count <= mostAwaited || this.#hasFailed) return this.current();
    void Promise.allSettled([this.current()]);
    return known;
  }

  async #read(): Promise<void> {
    try {
      if (!this.#isWatching) await watchTasks(this.#bridge, () => this.#changes++);
      this.#isWatching = true;
      const revision = this.#changes;
      const all = await listTasks(this.#bridge);
      const repositories = [...new Set(all.map(({ repository }) => repository))].sort();
      const byRepository = new Map(
        repositories.map((key) => [key, all.filter(({ repository }) => repository === key)]),
      );
      this.#known = { revision, count: all.length, byRepository };
      this.#hasFailed = false;
    } catch (error) {
      this.#hasFailed = true;
      throw error;
    }
  }
}
