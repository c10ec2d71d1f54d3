import type { Connection } from "./connection.ts";
import type { Stream } from "./streams.ts";

const readAgainMs = 60_000;

/** The server's time. nats-server 2.9 tells it only as the stamp on a message, so one is stored and read back. */
export function createClock(connection: Connection, stream: Stream): () => Promise<number> {
  const subject = stream.reserved("clock");
  let reading: { readonly at: number; readonly offset: Promise<number> } | undefined;

  async function readOffset(): Promise<number> {
    await connection.jetstream.publish(subject, "");
    const message = await connection.manager.streams.getMessage(stream.name, { last_by_subj: subject });
    if (!message) throw new Error("the server took too long to tell its time");
    return message.time.getTime() - performance.now();
  }

  return () =>
    connection.call(async () => {
      const now = performance.now();
      if (!reading || now - reading.at > readAgainMs) reading = { at: now, offset: readOffset() };
      return Math.round((await reading.offset) + performance.now());
    });
}
