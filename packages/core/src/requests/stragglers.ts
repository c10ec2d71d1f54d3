import type { Member } from "../identity/member.ts";
import { answered, type Message } from "../protocol/message.ts";
import { Signal } from "../signal.ts";
import type { Awaited } from "./awaited.ts";

/** After this, one slow agent no longer keeps the others' answers from waking the asker. */
const longestGatherMs = 5 * 60_000;

/**
 * The questions to several agents that outlasted the asker's wait, which a host may cut to seconds. Their answers can
 * be read as they come, but wake the asker together.
 */
export class Stragglers {
  /** Fires when answers that were waiting may wake. */
  readonly changed: Signal = new Signal();
  readonly #member: Member;
  readonly #awaited: Awaited;
  /** Each holds the ids of questions that were asked together. */
  readonly #groups = new Set<readonly string[]>();

  constructor(member: Member, awaited: Awaited) {
    this.#member = member;
    this.#awaited = awaited;
    awaited.ended.on(() => {
      for (const group of this.#groups) if (!group.some((id) => awaited.get(id))) this.#end(group);
    });
  }

  gather(questions: readonly string[]): void {
    if (questions.length < 2 || !questions.some((id) => this.#awaited.get(id))) return;
    this.#groups.add(questions);
    setTimeout(() => this.#end(questions), longestGatherMs).unref();
    void this.#member.presence.update({ gathers: true });
  }

  /** Whether this is an answer whose wake waits for the others. */
  delays(message: Message): boolean {
    return [...this.#groups].some((group) => answered(message).some((id) => group.includes(id)));
  }

  #end(group: readonly string[]): void {
    if (!this.#groups.delete(group)) return;
    void this.#member.presence.update({ gathers: this.#groups.size > 0 || undefined });
    // The last answer is still arriving, and an `ask` has yet to see it.
    queueMicrotask(() => this.changed.emit());
  }
}
