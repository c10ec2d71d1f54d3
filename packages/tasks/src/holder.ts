import { entryId, type FeatureContext, isWaitedOut, type Message } from "@bridge-harness/core/internal";
import { partyOf } from "./audience.ts";
import { giveAgain } from "./give-again.ts";
import { shortened } from "./input.ts";
import { change } from "./journal.ts";
import { givesUp, outcomeOf } from "./last-line.ts";
import { drop, type EndedTurn, hasSubtasks, heldTask, prod } from "./moves.ts";
import { type Hold, type Part, partSchema } from "./records.ts";
import { passOnOrWait } from "./setback.ts";
import { finish } from "./steps.ts";
import { judge } from "./verdict.ts";
import { endsBy } from "./way.ts";

/** Sees to it that a task does not stay with this agent once that has stopped working on it. */
export class Holder {
  /** How the latest turn ended, until more mail or a task comes. */
  turn: EndedTurn | undefined;
  readonly #context: FeatureContext;
  readonly #startedAt: number;
  /** The attempt that mail last asked this agent to work on. */
  #serving: Part | undefined;
  #turnServesIt = false;
  /** The review that this turn was asked for. */
  #reviewing: Part | undefined;
  #inherited: string | undefined;
  #failed: { readonly at: number; readonly seenAt: number } | undefined;

  /** `startedAt` is when this agent's process joined, as `performance.now()` gave it. */
  constructor(context: FeatureContext, startedAt: number, onTurnOver: () => void) {
    this.#context = context;
    this.#startedAt = startedAt;
    context.activity.onHeard((messages) => this.heard(messages));
    context.activity.onTurnOver(({ answer, interrupted }) => {
      this.turn = { id: entryId(), interrupted };
      if (answer !== undefined && this.#reviewing) this.#giveVerdict(this.#reviewing, answer);
      else if (answer !== undefined && this.#serving && this.#turnServesIt) this.#answer(this.#serving, answer);
      this.#reviewing = undefined;
      this.#turnServesIt = false;
      onTurnOver();
    });
  }

  /** Resolves with how soon to look again. */
  async review(repository: string, hold: Hold): Promise<number> {
    if (hold.step) {
      // Its steward has it, and how a turn ends meanwhile says nothing about the next round.
      this.turn = undefined;
      return Infinity;
    }
    const context = this.#context;
    const { activity } = context;
    const { failure } = context.self();
    const hasFailed = failure !== undefined && failure.at >= hold.since && activity.isIdle;
    // A failure that this agent also had before it took the task is not the task's doing.
    const isBlameless = hasFailed && (failure.kind !== undefined || (failure.since ?? Infinity) < hold.since);
    if (failure && (isWaitedOut(failure) || isBlameless)) return passOnOrWait(context, repository, hold, failure);
    if (!hasFailed) this.#failed = undefined;
    else {
      if (this.#failed?.at !== failure.at) this.#failed = { at: failure.at, seenAt: performance.now() };
      const leftMs = this.#failed.seenAt + (hold.graceMs ?? 0) - performance.now();
      if (leftMs > 0) return leftMs;
      await change(context, repository, (draft) => drop(draft, hold, `failed in its turn: ${failure.cause}`));
      return 0;
    }
    const isOld = hold.since < context.now() - (performance.now() - this.#startedAt);
    if (isOld && this.#inherited !== hold.handover && activity.kind !== "reads" && !activity.forwards) {
      const isUnread = (await activity.unread()).some(
        ({ parts }) => partSchema.safeParse(parts?.tasks).data?.handover === hold.handover,
      );
      if (!isUnread && this.#serving?.handover !== hold.handover) {
        await change(context, repository, (draft) =>
          activity.kind === "host" ? giveAgain(draft, hold, endsBy(activity)) : drop(draft, hold, "was restarted"),
        );
      }
      this.#inherited = hold.handover;
    }
    const { turn } = this;
    if (turn && (turn.interrupted || (await this.#hasStopped(hold)))) {
      await change(context, repository, async (draft) => this.turn === turn && prod(draft, hold, turn));
      // The reminder's own turn may already be over.
      if (this.turn === turn) this.turn = undefined;
    }
    return Infinity;
  }

  async #hasStopped({ since }: Hold): Promise<boolean> {
    const { activity } = this.#context;
    if (!activity.isIdle || (await activity.unread()).some(({ wake }) => wake)) return false;
    return activity.isIdle && !activity.waitsSince(since);
  }

  heard(messages: readonly Message[]): void {
    this.turn = undefined;
    for (const { parts, replyTo, kind } of messages) {
      const part = partSchema.safeParse(parts?.tasks).data;
      if (part?.handover) this.#serving = part;
      if (part?.review) this.#reviewing = part;
      this.#turnServesIt ||= part !== undefined || replyTo !== undefined || kind === "notice";
    }
  }

  /** Any other answer is no verdict, and the steward asks again. */
  #giveVerdict({ repository, id, review }: Part, words: string): void {
    const context = this.#context;
    const outcome = outcomeOf(words);
    if (outcome !== "approved" && outcome !== "rejected") return;
    const judging = change(context, repository, async (draft) => {
      if ((await draft.find(id))?.way?.review?.request !== review?.request) return;
      await judge(draft, id, {
        approves: outcome === "approved",
        words,
        proofs: this.#context.proofs,
        by: partyOf(context.self()),
      });
    });
    context.inBackground("give its verdict", judging);
  }

  /** A final answer ends the task, unless the agent is still waiting for something that it asked for. */
  #answer({ repository, handover = "", since = 0 }: Part, words: string): void {
    const context = this.#context;
    const hasGivenUp = givesUp(words);
    if (!hasGivenUp && context.activity.waitsSince(since)) return;
    const cause = context.activity.cause();
    const finishing = change(context, repository, async (draft) => {
      const task = await heldTask(draft, handover);
      if (!task || task.way?.step || (!hasGivenUp && (await hasSubtasks(draft, task)))) return;
      const state = hasGivenUp || outcomeOf(words) === "silent" ? "failed" : "done";
      const result = shortened(words.trim() || "Its turn ended with no answer.");
      await finish(draft, task, { state, result, by: partyOf(context.self()), cause: await cause }, context);
    });
    context.inBackground("finish its task", finishing);
  }
}
