import { BridgeError, type NewEntry } from "@bridge-harness/core";
import { KeyedQueue } from "@bridge-harness/system";
import QuickLRU from "quick-lru";
import { apiError, type Connection, isApiError } from "./connection.ts";
import { messageId } from "./log.ts";
import { type Streams, subjectCounts } from "./streams.ts";

/** A mailbox's count is reused for this long. */
const trustCountMs = 1000;
/** Other senders may fill this many places meanwhile, so a mailbox with fewer left is counted for each entry. */
const placesForOthers = 1000;
/** Past this many mailboxes, it is cheaper to fetch every mailbox's count at once. */
const mostCountedSingly = 8;
const headerBytes = 512;

interface Copy {
  readonly subject: string;
  readonly body: Uint8Array;
  readonly isLog?: boolean;
}

/** Appends to mailboxes and the log, in one round trip while no mailbox is near its limit. */
export class Sender {
  readonly #connection: Connection;
  readonly #streams: Streams;
  readonly #limit: number;
  readonly #queue = new KeyedQueue();
  /** By mailbox: how many more entries it may be sent before it is counted again. */
  readonly #places = new QuickLRU<string, { left: number }>({ maxSize: 10_000, maxAge: trustCountMs });

  constructor(connection: Connection, streams: Streams, limit: number) {
    this.#connection = connection;
    this.#streams = streams;
    this.#limit = limit;
  }

  async append({ id, body: text, brief }: NewEntry, mailboxes: readonly string[]): Promise<{ full: string[] }> {
    const { mail, log } = this.#streams;
    const body = this.#encode(text);
    const briefBody = brief ? this.#encode(brief.body) : body;
    const getsBrief = new Set(brief?.mailboxes);
    const logged = { subject: log.subject(["entry"]), body, isLog: true };
    const copyFor = (mailbox: string): Copy => ({
      subject: mail.subject([mailbox]),
      body: getsBrief.has(mailbox) ? briefBody : body,
    });
    // A mailbox has one write under way. A full disk or a change of leader can lose one write and keep the next.
    return this.#queue.run(mailboxes, () =>
      this.#connection.call(async () => {
        const full = this.#takePlaces(mailboxes) ? [] : await this.#findFull(id, mailboxes);
        const copies = mailboxes.filter((mailbox) => !full.includes(mailbox)).map(copyFor);
        if (full.length > 0 && copies.length === 0) return { full };
        // The reader of a brief body looks in the log for the whole one, so that must be there first.
        if (brief) await this.#store(id, [logged]);
        await this.#store(id, brief ? copies : [...copies, logged]);
        return { full };
      }),
    );
  }

  async count(mailboxes: readonly string[]): Promise<number[]> {
    const { mail } = this.#streams;
    const subjects = mailboxes.map((mailbox) => mail.subject([mailbox]));
    const filters = subjects.length > mostCountedSingly ? [mail.below([])] : subjects;
    const found = await Promise.all(filters.map((filter) => subjectCounts(this.#connection, mail, filter)));
    const counts = new Map(found.flatMap((each) => Object.entries(each)));
    return subjects.map((subject) => counts.get(subject) ?? 0);
  }

  /**
   * Counts that may be too high, but only for mailboxes that are far from full. To count one subject the server walks
   * them all, whereas it has the stream's totals at hand: no mailbox holds more than the others leave over.
   */
  async #countAtMost(mailboxes: readonly string[]): Promise<number[]> {
    const { state } = await this.#connection.manager.streams.info(this.#streams.mail.name);
    const most = state.messages - Math.max(0, (state.num_subjects ?? 0) - 1);
    return most + placesForOthers < this.#limit ? mailboxes.map(() => most) : this.count(mailboxes);
  }

  #encode(text: string): Uint8Array {
    const body = Buffer.from(text);
    const most = (this.#connection.nats.info?.max_payload ?? Infinity) - headerBytes;
    if (body.length <= most) return body;
    const cause = `the message takes ${body.length} bytes, and NATS at ${this.#connection.where} carries ${most}`;
    throw new BridgeError("MESSAGE_TOO_LARGE", `${cause}. Send a file's path, or raise the server's max_payload.`);
  }

  #store(id: string, copies: readonly Copy[]): Promise<unknown> {
    const { jetstream } = this.#connection;
    return this.#connection.call(async () => {
      const results = await Promise.allSettled(
        copies.map(({ subject, body }) => jetstream.publish(subject, body, { msgID: messageId(id, subject) })),
      );
      const failure = results.find((result) => result.status === "rejected");
      if (!failure) return;
      const refusal = this.#connection.refusal(failure.reason);
      const inAMailbox = copies.some((copy, index) => !copy.isLog && results[index]?.status === "fulfilled");
      throw refusal && inAMailbox ? Object.assign(refusal, { partlyStored: true }) : failure.reason;
    });
  }

  #takePlaces(mailboxes: readonly string[]): boolean {
    return mailboxes.every((mailbox) => {
      const places = this.#places.get(mailbox);
      return places && places.left-- > 0;
    });
  }

  async #findFull(id: string, mailboxes: readonly string[]): Promise<string[]> {
    const counts = await this.#countAtMost(mailboxes);
    const full: string[] = [];
    for (const [index, mailbox] of mailboxes.entries()) {
      const free = this.#limit - (counts[index] ?? 0);
      this.#places.set(mailbox, { left: free - placesForOthers });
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
