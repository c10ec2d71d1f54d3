import { apiError, type Connection, isApiError, textOf } from "./connection.ts";
import type { Stream } from "./streams.ts";

export interface Cell {
  /** Empty if nothing is there. */
  readonly value: string;
  /** 0 if nothing was ever written. */
  readonly revision: number;
  readonly writtenAt?: Date;
}

/** A stream that keeps one message for each subject, with a compare-and-swap that holds on a cluster. */
export class Cells {
  readonly #connection: Connection;
  readonly #stream: Stream;

  constructor(connection: Connection, stream: Stream) {
    this.#connection = connection;
    this.#stream = stream;
  }

  /** Asks the stream's leader. A bucket's `get` may be answered by a replica that lags. */
  async read(subject: string): Promise<Cell> {
    const message = await this.#connection.manager.streams.getMessage(this.#stream.name, { last_by_subj: subject });
    return message
      ? { value: textOf(message), revision: message.seq, writtenAt: message.time }
      : { value: "", revision: 0 };
  }

  /** The new revision, or nothing if another write has followed `revision`. */
  async swap(subject: string, revision: number, value: string): Promise<number | undefined> {
    try {
      // A cluster checks the expected sequence before it orders writes, so several can pass (nats-server #4320).
      // It drops a repeated id after ordering them, which leaves one.
      const { seq, duplicate } = await this.#connection.jetstream.publish(subject, value, {
        msgID: `${subject}@${revision}`,
        expect: { lastSubjectSequence: revision },
      });
      return duplicate ? undefined : seq;
    } catch (error) {
      if (isApiError(error, apiError.wrongSequence, apiError.sequenceInFlight)) return undefined;
      throw error;
    }
  }
}
