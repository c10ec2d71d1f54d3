import type { FeatureContext } from "@bridge-harness/core/internal";
import type { Hold } from "./records.ts";

/** What the roster says meanwhile. A steward changes an agent's files only while it does. */
export const stillReason = "its worktree is being made ready";

/** Mail is let through now and then, in case the steward is slow or gone. */
const stillMs = 30_000;
const openMs = 1000;

/** Keeps mail from starting a turn while a steward switches this agent's folder. */
export class Stillness {
  readonly #activity: FeatureContext["activity"];
  #since: number | undefined;

  constructor({ activity }: FeatureContext) {
    this.#activity = activity;
  }

  /** Returns how soon to call it again. */
  follow(hold: Pick<Hold, "step"> | undefined): number {
    const activity = this.#activity;
    if (hold?.step !== "start" || !activity.isIdle) {
      if (this.#since !== undefined) activity.holdWakes(undefined);
      this.#since = undefined;
      return Infinity;
    }
    this.#since ??= performance.now();
    const phaseMs = (performance.now() - this.#since) % (stillMs + openMs);
    activity.holdWakes(phaseMs < stillMs ? stillReason : undefined);
    return (phaseMs < stillMs ? stillMs : stillMs + openMs) - phaseMs;
  }
}
