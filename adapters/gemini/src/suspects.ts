import type { Agent, Batch } from "@bridge-harness/kit";

interface Suspect {
  readonly batch: Batch;
  /** The count of working prompts at which it is tried again. */
  readonly due: number;
}

/**
 * Mail that may itself be what the provider refuses. It stays unread, and is kept checked out between its tries,
 * so that it fails neither the person's prompts nor other senders' mail. Its own sender's later mail waits behind it.
 */
export class Suspects {
  readonly #agent: Agent;
  readonly #failedAlone = new Map<string, number>();
  #aside: Suspect[] = [];
  #workingPrompts = 0;

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  /** Call with a batch that was put back because its request failed just after one without it had worked. */
  async setAside({ messages }: Batch): Promise<void> {
    const wasAlone = new Set(messages.map(({ from }) => from.id)).size === 1;
    for (const { id } of messages) {
      // The least room gives the oldest message alone.
      const batch = await this.#agent.take({ characters: 1 });
      if (batch?.messages[0]?.id !== id) {
        batch?.release();
        continue;
      }
      const failures = (this.#failedAlone.get(id) ?? 0) + (wasAlone ? 1 : 0);
      this.#failedAlone.set(id, failures);
      this.#aside.push({ batch, due: this.#workingPrompts + 4 ** failures });
    }
  }

  /** A prompt of the person's has worked: puts one suspect back, to follow it. False if none is due. */
  retryOne(): boolean {
    this.#workingPrompts++;
    const next = this.#aside.find(({ due }) => due <= this.#workingPrompts);
    this.#aside = this.#aside.filter((suspect) => suspect !== next);
    next?.batch.release();
    return next !== undefined;
  }
}
