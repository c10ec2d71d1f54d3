import { BridgeError, hasCode } from "@bridge-harness/system";
import pLimit from "p-limit";
import * as z from "zod/mini";
import type { Broker, Entry, Key, Mail, NewEntry } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import type { Peer } from "../identity/roster.ts";
import { appender } from "../protocol/entries.ts";
import { decodeEnvelope, encodeEnvelope, isMessage } from "../protocol/envelope.ts";
import type { Message } from "../protocol/message.ts";
import { Table } from "../protocol/table.ts";

/** In `understands`, and the part that marks a brief: a short stand-in for a message whose body is stored once. */
export const sharedBody = "shared-body";

/** A shorter body is not much longer than its brief. */
const shortestShared = 2048;
const openingCharacters = 200;
/** A reader hands on what it has fetched once that is this long, so a backlog of briefs is never all in memory. */
const mostFetched = 4 * 1024 * 1024;

export interface SharedBody {
  readonly id: string;
  readonly expiresAt: number;
}

/** By the message's id. The body is a record of its own, so that listing these downloads no mail. */
export const sharedBodies: Table<SharedBody> = new Table(
  "body-expiry",
  z.object({ id: z.string().check(z.minLength(1)), expiresAt: z.number() }),
);

export const bodyKey = ({ id }: Pick<Entry, "id">): Key => ["body", id];

/** Stores one agent's messages in the order of the calls. A room's offline members share one copy of a long one. */
export class Postbox {
  readonly #link: Link;
  readonly #inOrder = pLimit(1);

  constructor(link: Link) {
    this.#link = link;
  }

  async post(message: Message, entry: NewEntry, peers: readonly Peer[]): ReturnType<Mail["append"]> {
    const mailboxes = peers.map(({ id }) => id);
    const { storing } = await this.#inOrder(async () => {
      const brief = await this.#share(message, entry, peers);
      return { storing: this.#append({ ...entry, brief }, mailboxes) };
    });
    return storing;
  }

  /** The refusal of a repeat, as by a full disk, says nothing of the first try. That may have been stored. */
  async #append(entry: NewEntry, mailboxes: readonly string[]): ReturnType<Mail["append"]> {
    const append = appender(entry, mailboxes);
    let tries = 0;
    try {
      return await this.#link.call((broker) => {
        tries++;
        return append(broker);
      });
    } catch (error) {
      const isRefusal = hasCode(error, "STORAGE_FAILED") || hasCode(error, "BROKER_REFUSED");
      if (!isRefusal || (tries < 2 && !(error instanceof Error && "partlyStored" in error))) throw error;
      const cause = "the broker began to refuse writes while the message was under way. Check that it has room.";
      throw new BridgeError("BROKER_UNREACHABLE", cause, { cause: error });
    }
  }

  async #share(message: Message, { body }: Entry, peers: readonly Peer[]): Promise<NewEntry["brief"]> {
    if (body.length < shortestShared) return undefined;
    const away = peers.filter(({ presence, understands }) => !presence && understands?.includes(sharedBody));
    if (away.length < 2) return undefined;
    const { id, expiresAt } = message;
    return this.#link.call(async (broker) => {
      if (!broker.mail.copiesBodies) return undefined;
      await sharedBodies.put(broker, [id], { id, expiresAt });
      await broker.records.put(bodyKey(message), body, { bulk: true });
      return { body: encodeEnvelope(briefOf(message)), mailboxes: away.map((peer) => peer.id) };
    });
  }
}

/** A whole message in itself, since the agent may be resumed by a version that fetches nothing. */
function briefOf(message: Message): Message {
  const opening = message.content.slice(0, openingCharacters).replace(/\p{Cs}$/u, "");
  const content = `${opening}\n[This is only the start. For all of it, call read with id ${message.id}.]`;
  return { ...message, content, data: undefined, parts: { [sharedBody]: true } };
}

/** A mailbox's entries, with the whole message in the place of each brief. */
export async function* consumeWhole(
  broker: Broker,
  mailbox: string,
  signal: AbortSignal,
): AsyncGenerator<readonly Entry[]> {
  for await (const entries of broker.mail.consume(mailbox, signal)) {
    let ready: Entry[] = [];
    let fetched = 0;
    for (const entry of entries) {
      const whole = isBrief(entry) ? await broker.records.get(bodyKey(entry)) : undefined;
      ready.push(whole ? { id: entry.id, body: whole } : entry);
      fetched += whole?.length ?? 0;
      if (fetched < mostFetched) continue;
      yield ready;
      ready = [];
      fetched = 0;
    }
    if (ready.length > 0) yield ready;
  }
}

function isBrief({ body }: Entry): boolean {
  if (!body.includes(`"${sharedBody}"`)) return false;
  const envelope = decodeEnvelope(body);
  return isMessage(envelope) && envelope.parts?.[sharedBody] === true;
}
