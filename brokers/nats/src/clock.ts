import type { Connection } from "./connection.ts";
import type { Stream } from "./streams.ts";

const readAgainMs = 60_000;

/**
 * The server's time. nats-server 2.9 tells it only as the stamp on a message, so one is stored and read back. A server
 * that is too full to store it has no time to give, which must not keep out the client that comes to make room.
 */
export function createClock(connection: Connection, stream: Stream): () => Promise<number | undefined> {
  const subject = stream.reserved("clock");
  let reading: { readonly at: number; readonly origin: Promise<number | undefined> } | undefined;

  /** The server's time at `performance.now()` zero. */
  async function readOrigin(): Promise<number | undefined> {
    try {
      await connection.jetstream.publish(subject, "");
    } catch (error) {
      if (connection.refusal(error)) return undefined;
      throw error;
    }
    const message = await connection.manager.streams.getMessage(stream.name, { last_by_subj: subject });
    return message ? message.time.getTime() - performance.now() : undefined;
  }

  return () =>
    connection.call(async () => {
      const now = performance.now();
      if (!reading || now - reading.at > readAgainMs) reading = { at: now, origin: readOrigin() };
      const origin = await reading.origin;
      return origin && Math.round(origin + performance.now());
    });
}
