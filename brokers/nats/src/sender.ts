import { BridgeError, type Entry } from "@bridge-harness/core";
import { apiError, type Connection, isApiError } from "./connection.ts";
import { messageId } from "./log.ts";
import { type Streams, subjectCounts } from "./streams.ts";
import { Turns } from "./turns.ts";

/** A count is trusted for this long, and for all but this many places, which others may fill meanwhile. */
const trustCountMs = 1000;
const placesForOthers = 1000;
const headerBytes = 512;

/** Appends to mailboxes and the log, in one round trip while no mailbox is near its limit. */
export class Sender {
  readonly #connection: Connection;
  readonly #streams: Streams;
  readonly #limit: number;
  readonly #turns = new Turns();
  readonly #room = new Map<string, { places: number; until: number }>();
  readonly #storing = new Set<Promise<unknown>>();

  constructor(connection: Connection, streams: Streams, limit: number) {
    this.#connection = connection;
    this.#streams = streams;
    this.#limit = limit;
  }

  async append(entry: Entry, mailboxes: readonly string[]): Promise<{ full: string[] }> {
    const body = this.#encode(entry.body);
    const { full, stored } = await this.#turns.take(mailboxes, () =>
      this.#connection.call(async () => {
        const full = this.#takePlaces(mailboxes) ? [] : await this.#findFull(entry.id, mailboxes);
        const open = mailboxes.filter((mailbox) => !full.includes(mailbox));
        const stored = full.length > 0 && open.length === 0 ? undefined : this.#store(entry.id, body, open);
        // When a cluster changes leader, one write can be lost and the next kept. One server takes them in order.
        if (this.#connection.clustered) await stored;
        return { full, stored };
      }),
    );
    await stored;
    return { full };
  }

  async count(mailboxes: readonly string[]): Promise<number[]> {
    const { mail } = this.#streams;
    const filter = mailboxes.length === 1 ? mail.subject(mailboxes) : mail.below([]);
    const counts = await subjectCounts(this.#connection, mail, filter);
    return mailboxes.map((mailbox) => counts[mail.subject([mailbox])] ?? 0);
  }

  #encode(text: string): Uint8Array {
    const body = Buffer.from(text);
    const most = (this.#connection.nats.info?.max_payload ?? Infinity) - headerBytes;
    if (body.length <= most) return body;
    const cause = `the message takes ${body.length} bytes, and NATS at ${this.#connection.where} carries ${most}`;
    throw new BridgeError("MESSAGE_TOO_LARGE", `${cause}. Send a file's path, or raise the server's max_payload.`);
  }

  #store(id: string, body: Uint8Array, mailboxes: readonly string[]): Promise<unknown> {
    const { mail, log } = this.#streams;
    const { jetstream } = this.#connection;
    const subjects = [...mailboxes.map((mailbox) => mail.subject([mailbox])), log.subject(["entry"])];
    const stored = this.#connection.call(async () => {
      await this.#connection.gather();
      await Promise.all(subjects.map((subject) => jetstream.publish(subject, body, { msgID: messageId(id, subject) })));
    });
    const forget = (): void => void this.#storing.delete(stored);
    this.#storing.add(stored);
    stored.then(forget, forget);
    return stored;
  }

  #takePlaces(mailboxes: readonly string[]): boolean {
    const now = performance.now();
    return mailboxes.every((mailbox) => {
      const room = this.#room.get(mailbox);
      return room && room.until > now && room.places-- > 0;
    });
  }

  async #findFull(id: string, mailboxes: readonly string[]): Promise<string[]> {
    await Promise.allSettled(this.#storing);
    const counts = await this.count(mailboxes);
    const until = performance.now() + trustCountMs;
    const full: string[] = [];
    for (const [index, mailbox] of mailboxes.entries()) {
      const free = this.#limit - (counts[index] ?? 0);
      this.#room.set(mailbox, { places: free - placesForOthers, until });
      if (free <= 0 && !(await this.#wasStored(id, mailbox))) full.push(mailbox);
    }
    return full;
  }

  /** The server looks for a repeated id before it checks a condition, and this condition cannot hold. */
  async #wasStored(id: string, mailbox: string): Promise<boolean> {
    const subject = this.#streams.mail.subject([mailbox]);
    const options = { msgID: messageId(id, subject), expect: { lastSequence: Number.MAX_SAFE_INTEGER } };
    try {
      return (await this.#connection.jetstream.publish(subject, "", options)).duplicate;
    } catch (error) {
      if (isApiError(error, apiError.wrongSequence)) return false;
      throw error;
    }
  }
}
