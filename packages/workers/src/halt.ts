import type { TurnUpdate } from "@bridge-harness/headless";

/**
 * Stops one turn when a budget is spent. A turn that is stopped is lost, so it is stopped only at a tool call, which
 * shows that it would need another request. One that is writing its answer may finish.
 */
export class Halt {
  readonly #stop = new AbortController();
  readonly #running = new Set<string>();
  #isWanted = false;

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  want(isWanted: boolean): void {
    this.#isWanted = isWanted;
    this.#review();
  }

  saw(update: TurnUpdate): void {
    if (update.type === "tool-start") this.#running.add(update.id);
    if (update.type === "tool-end") this.#running.delete(update.id);
    this.#review();
  }

  #review(): void {
    if (this.#isWanted && this.#running.size > 0) this.#stop.abort();
  }
}
