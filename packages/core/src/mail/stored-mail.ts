import type { Broker } from "../broker.ts";
import { decodeEnvelope, headerOf, isMessage } from "../protocol/envelope.ts";
import type { Header, Message } from "../protocol/message.ts";

const patienceMs = 5000;

export interface StoredMail {
  readonly mail: readonly Header[];
  /** The part of it that this version can read. */
  readonly messages: readonly Message[];
  /** The ids of entries that are nobody's mail, and so never expire. */
  readonly noise: readonly string[];
}

/** The first `count` entries of a mailbox, a batch at a time. It ends early at `stop`, or if the broker stalls. */
export async function* storedMail(
  broker: Broker,
  mailbox: string,
  count: number,
  stop: AbortController = new AbortController(),
): AsyncGenerator<StoredMail> {
  if (count === 0) return;
  const watch = (): NodeJS.Timeout => setTimeout(() => stop.abort(), patienceMs).unref();
  let timer = watch();
  let left = count;
  try {
    for await (const entries of broker.mail.consume(mailbox, stop.signal)) {
      clearTimeout(timer);
      const mail: Header[] = [];
      const messages: Message[] = [];
      const noise: string[] = [];
      for (const { id, body } of entries) {
        const envelope = decodeEnvelope(body);
        const header = headerOf(envelope);
        if (header?.id === id && isMessage(envelope)) messages.push(envelope);
        if (header?.id === id) mail.push(header);
        else noise.push(id);
      }
      yield { mail, messages, noise };
      left -= entries.length;
      if (left <= 0) return;
      timer = watch();
    }
  } finally {
    clearTimeout(timer);
  }
}
