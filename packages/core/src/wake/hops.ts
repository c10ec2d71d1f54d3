import type { Message } from "../protocol/message.ts";

/** Counts how far an agent's turn is from a human prompt, and decides which mail has gone too far. */
export class Hops {
  readonly #limit: () => number;
  readonly #resumedAt: () => number;
  readonly #forgiven = new Set<string>();
  #depth = 0;
  #turnOver = true;

  constructor(limit: () => number, resumedAt: () => number) {
    this.#limit = limit;
    this.#resumedAt = resumedAt;
  }

  /** The count for a message sent now. */
  get next(): number {
    return this.#depth + 1;
  }

  holdsBack({ id, hops, timestamp, wake }: Message): boolean {
    return wake && hops > this.#limit() && timestamp > this.#resumedAt() && !this.#forgiven.has(id);
  }

  /** Mail past the limit only gets through with a person's consent or beside other mail, so it adds nothing. */
  heard(messages: readonly Message[]): void {
    if (this.#turnOver) this.#depth = 0;
    this.#turnOver = false;
    for (const { id, hops } of messages) {
      this.#forgiven.delete(id);
      if (hops <= this.#limit()) this.#depth = Math.max(this.#depth, hops);
    }
  }

  /** The count stands until the next turn starts, so a status that is reported out of order cannot clear it. */
  endTurn(): void {
    this.#turnOver = true;
  }

  reset(): void {
    this.#depth = 0;
  }

  forgive(messages: Iterable<Message>): void {
    for (const message of messages) if (this.holdsBack(message)) this.#forgiven.add(message.id);
  }
}
