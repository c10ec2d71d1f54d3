import { type Cause, isRequest, type Message } from "../protocol/message.ts";
import type { LoopLimit } from "./loop-limit.ts";

/** So many results may come back to the turn that gave their jobs before they count as hops after all. */
const mostFreeResults = 500;

/** Remembers what set the agent's present turn going, and so what to write on the mail that it sends. */
export class Lineage {
  /** Set for a host, all of whose mail after a prompt is one chain. Each message of a program starts its own. */
  hasPrompts = false;
  readonly #limit: LoopLimit;
  /** The requests that this turn has handed out as jobs. */
  readonly #jobs = new Set<string>();
  #freeResults = 0;
  #depth = 0;
  #chain: string | undefined;
  #givesJobs = true;
  #turnOver = true;

  constructor(limit: LoopLimit) {
    this.#limit = limit;
  }

  /** For mail that is sent in this turn. Without a chain, the message starts one. */
  get cause(): Cause {
    return { hops: this.#depth + 1, chain: this.#chain, job: this.#givesJobs || undefined };
  }

  /** The cause of the message with this id, which is being sent now. */
  next(id: string): Cause {
    const { cause } = this;
    if (this.hasPrompts) this.#chain ??= id;
    return cause;
  }

  /** For an answer, which carries on from its message even if that turn is over. */
  answering(message: Message): Cause | undefined {
    const { hops, chain } = this.#limit.standingOf(message);
    return hops > this.#depth || (hops === this.#depth && chain !== this.#chain)
      ? { hops: hops + 1, chain }
      : undefined;
  }

  sent({
    id,
    kind,
    job,
    expectsReply,
    replyTo,
  }: Pick<Message, "id" | "kind" | "job" | "expectsReply" | "replyTo">): void {
    // Answering a result is a conversation, and no longer handing out work.
    if (replyTo) this.#jobs.clear();
    else if (this.hasPrompts && job && expectsReply && kind === "message") this.#jobs.add(id);
  }

  heard(all: readonly Message[]): void {
    const messages = all.filter((message) => !this.#isFreeResult(message));
    if (messages.length === 0) return;
    // A prompt's first message passes on the right to hand out jobs, so that a person can prompt a lead by mail.
    const isFirst = ({ hops, chain, to }: Message): boolean => hops === 1 && !chain && to.type === "agent";
    const isResult = (message: Message): boolean => this.#limit.isResult(message);
    this.#givesJobs = (this.#turnOver && messages.some(isFirst)) || messages.some(isResult);
    if (this.#turnOver) this.#depth = 0;
    this.#turnOver = false;
    for (const message of messages) {
      const { hops, chain } = this.#limit.standingOf(message);
      // A task's result puts its author back where it was when it was prompted.
      const depth = isResult(message) ? 0 : hops;
      if (depth >= this.#depth) [this.#depth, this.#chain] = [depth, chain];
    }
  }

  /** The count stands until the next turn starts, so a status that is reported out of order cannot clear it. */
  endTurn(): void {
    this.#jobs.clear();
    this.#freeResults = 0;
    this.#turnOver = true;
  }

  /** Nothing that came before has caused what is sent next. */
  reset(): void {
    this.#depth = 0;
    this.#chain = undefined;
    this.#givesJobs = true;
    this.endTurn();
  }

  #isFreeResult(message: Message): boolean {
    const isResult = message.thread !== undefined && this.#jobs.has(message.thread) && !isRequest(message);
    return isResult && this.#freeResults++ < mostFreeResults;
  }
}
