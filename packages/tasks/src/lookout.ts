import type { FeatureContext } from "@bridge-harness/core";
import { change } from "./journal.ts";
import { drop } from "./moves.ts";
import type { Hold } from "./records.ts";
import { returningSchema } from "./returning.ts";
import { isSubmitted } from "./way.ts";

/** Watches other agents' holds for what those cannot report: that they have died. */
export class Lookout {
  readonly #context: FeatureContext;
  readonly #repository: string;
  /** By handover: how long each absent holder has been seen to be away. */
  #awayMs = new Map<string, number>();
  #lookedAt = 0;

  constructor(context: FeatureContext, repository: string) {
    this.#context = context;
    this.#repository = repository;
  }

  /** Resolves with how soon to look again. */
  async review(all: readonly Hold[]): Promise<number> {
    const holds = all.flatMap(({ graceMs, ...hold }) =>
      graceMs === undefined || isSubmitted(hold.step) ? [] : { ...hold, graceMs },
    );
    if (holds.length === 0) return Infinity;
    const intervalMs = Math.min(3000, ...holds.map(({ graceMs }) => Math.max(100, graceMs / 10)));
    const online = await this.#context.directory.areOnline(holds.map(({ agent }) => agent));
    const offline = holds.filter((_, index) => !online[index]);
    const table = this.#context.records("returning", returningSchema);
    const returning = await Promise.all(offline.map(({ agent }) => table.get([agent])));
    const away = offline.filter((_, index) => !returning[index]);
    // Time in which this agent was itself frozen or cut off does not count: the holder may only have been so too.
    const watchedMs = Math.min(performance.now() - this.#lookedAt, 2 * intervalMs);
    const before = this.#awayMs;
    this.#lookedAt = performance.now();
    this.#awayMs = new Map(away.map(({ handover }) => [handover, (before.get(handover) ?? -watchedMs) + watchedMs]));
    for (const hold of away) {
      if ((this.#awayMs.get(hold.handover) ?? 0) < hold.graceMs) continue;
      await change(this.#context, this.#repository, (draft) => drop(draft, hold, "died or lost its connection"));
    }
    return intervalMs;
  }
}
