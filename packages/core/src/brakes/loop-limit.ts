import QuickLRU from "quick-lru";
import { derivedId } from "../protocol/ids.ts";
import type { Message } from "../protocol/message.ts";

/** A job is a turn, perhaps a question and its answer, and a result. */
const turnsPerJob = 4;
/** Of the tasks that one agent hands out in one chain. */
const mostResults = 500;
/** Stored mail may carry only its hop count, so all such deep mail counts as one chain. */
const unknownChain = "unknown";

export function loopReason(limit: number): string {
  return `the exchange passed the loop limit of ${limit} hops or turns, or ${mostResults} tasks, without a human; a person can run \`bridge-harness resume\``;
}

export function chainOf({ id, chain, hops }: Message): string {
  return chain ?? (hops > 2 ? unknownChain : id);
}

/**
 * Decides which mail has gone too far from a human prompt. The hop count ends a loop's depth. Its breadth is ended by
 * the turns that one chain may cause in each agent: the limit again, and a few more for each job that the agent gave or
 * got. So one prompt's turns grow with the agents plus the jobs, and never with their product. The results of tasks
 * add no depth for the agent that leads a chain, and are limited by their number.
 */
export class LoopLimit {
  /** False only while no unread message can be held, which saves looking through them. */
  mayHold = false;
  readonly #limit: () => number;
  readonly #resumedAt: () => number;
  /** By chain: the turns that it has caused here, less what its jobs allow. */
  readonly #turns = new QuickLRU<string, number>({ maxSize: 1000 });
  /** By chain that this agent leads: how many results of its tasks have come. */
  readonly #results = new QuickLRU<string, number>({ maxSize: 1000 });
  /** The ids of the results past `mostResults`. */
  readonly #surplus = new Set<string>();
  readonly #forgiven = new Set<string>();

  constructor(limit: () => number, resumedAt: () => number) {
    this.#limit = limit;
    this.#resumedAt = resumedAt;
  }

  holds(message: Message): boolean {
    return this.#isPast(message) && !this.#isForgiven(message);
  }

  /** Whether this is news of a task, in a chain in which this agent has handed out tasks as jobs. */
  isResult(message: Message): boolean {
    return message.gather === true && (message.job === true || this.#results.has(chainOf(message)));
  }

  arrived(message: Message): void {
    if (this.isResult(message)) {
      const results = (this.#results.get(chainOf(message)) ?? 0) + 1;
      this.#results.set(chainOf(message), results);
      if (results > mostResults) this.#surplus.add(message.id);
    }
    this.mayHold ||= this.#isPast(message);
  }

  /** Where the turn that a message starts stands. One that a person let through starts afresh. */
  standingOf(message: Message): { readonly hops: number; readonly chain: string } {
    const chain = chainOf(message);
    return this.#isForgiven(message) ? { hops: 0, chain: derivedId("resumed", chain) } : { hops: message.hops, chain };
  }

  /** One turn, or one step of a turn, was started by these messages. */
  count(messages: readonly Message[]): void {
    for (const { chain, job, hops } of messages) {
      if (job && chain) this.#add(chain, -turnsPerJob);
      // Its sender has had a prompt, as near as can be told.
      else if (!chain && !job && hops <= 2) this.#turns.delete(unknownChain);
    }
    for (const chain of new Set(messages.map((message) => this.standingOf(message).chain))) this.#add(chain, 1);
  }

  /** Each recipient of a job may answer. */
  sent(message: Message): void {
    const { job, to } = message;
    if (job) this.#add(chainOf(message), -Math.max(turnsPerJob, to.type === "room" ? to.recipients : 0));
  }

  /** A person has spoken: what is held gets through, and every count starts again. */
  forgive(unread: Iterable<Message>): void {
    const past = [...unread].filter((message) => this.#isPast(message) || this.#forgiven.has(message.id));
    this.#forgiven.clear();
    for (const { id } of past) this.#forgiven.add(id);
    this.#surplus.clear();
    for (const chain of [...this.#results.keys()]) this.#results.set(chain, 0);
    for (const [chain, turns] of [...this.#turns]) this.#turns.set(chain, Math.min(turns, 0));
  }

  #isPast(message: Message): boolean {
    if (message.hops > this.#limit() || this.#surplus.has(message.id)) return true;
    return !message.job && (this.#turns.get(chainOf(message)) ?? 0) >= this.#limit();
  }

  #isForgiven({ id, hops, timestamp }: Message): boolean {
    return this.#forgiven.has(id) || (hops > this.#limit() && timestamp <= this.#resumedAt());
  }

  #add(chain: string, turns: number): void {
    const total = (this.#turns.get(chain) ?? 0) + turns;
    this.#turns.set(chain, total);
    this.mayHold ||= total >= this.#limit();
  }
}
