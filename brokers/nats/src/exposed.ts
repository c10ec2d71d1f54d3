// nats-server 2.9.10 does not notice that a subject's newest message was deleted. Of A, B and C, delete C and then A,
// and no consumer or purge finds B again, though it is stored and counted. Only its sequence number still reaches it.
import type { Key, Records } from "@bridge-harness/core";
import type { StoredMsg } from "@nats-io/jetstream";
import type { Connection } from "./connection.ts";
import type { Stream } from "./streams.ts";

/** Those of a mailbox's `stored` sequences that are left in B's place once `leaving` are deleted. */
export function exposedBy(leaving: ReadonlySet<number>, stored: Iterable<number>): number[] {
  const exposed = new Set<number>();
  const kept: number[] = [];
  const last = Math.max(...leaving);
  for (const sequence of stored) {
    if (sequence > last) break;
    if (!leaving.has(sequence)) kept.push(sequence);
    else if (kept.length > 1) exposed.add(kept.at(-1) ?? 0);
  }
  return [...exposed];
}

/** The sequences of one mailbox that the server may have lost sight of. They are noted before that can happen. */
export class Exposed {
  readonly #records: Records;
  readonly #key: Key;
  #noted: readonly number[] = [];

  constructor(records: Records, mailbox: string) {
    this.#records = records;
    this.#key = ["nats-exposed", mailbox];
  }

  /** Oldest first. */
  async read(): Promise<readonly number[]> {
    this.#noted = (await this.#records.get(this.#key))?.split(" ").map(Number) ?? [];
    return this.#noted;
  }

  async add(sequences: readonly number[]): Promise<void> {
    if (sequences.every((sequence) => this.#noted.includes(sequence))) return;
    await this.#write([...new Set([...(await this.read()), ...sequences])].sort((a, b) => a - b));
  }

  async forget(isGone: (sequence: number) => boolean): Promise<void> {
    if (this.#noted.some(isGone)) await this.#write((await this.read()).filter((sequence) => !isGone(sequence)));
  }

  async #write(sequences: readonly number[]): Promise<void> {
    await this.#records.put(this.#key, sequences.join(" ") || undefined);
    this.#noted = sequences;
  }
}

/** Fetches a subject's messages one by one, in order, up to the last of `exposed`. */
export async function* fetchThrough(
  connection: Connection,
  stream: Stream,
  subject: string,
  exposed: readonly number[],
): AsyncGenerator<StoredMsg> {
  const get = (query: { seq: number; next_by_subj?: string }): Promise<StoredMsg | null> =>
    connection.call(() => connection.manager.streams.getMessage(stream.name, query));
  let next = 1;
  for (const sequence of exposed) {
    while (next <= sequence) {
      const found = await get({ seq: next, next_by_subj: subject });
      const message = found && found.seq <= sequence ? found : await get({ seq: sequence });
      next = (message?.seq ?? sequence) + 1;
      if (message?.subject === subject) yield message;
    }
  }
}
