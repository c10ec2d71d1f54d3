import type { Entry } from "@bridge-harness/core";
import { pushable } from "it-pushable";
import { type Fetched, results } from "../protocol.ts";
import type { Channel } from "./channel.ts";

/** One fetch at a time, and the next only when the caller has taken all that this one brought. */
export async function* consume(
  channel: Channel,
  mailbox: string,
  signal: AbortSignal,
): AsyncGenerator<readonly Entry[]> {
  for (let after = 0; !signal.aborted; ) {
    const parts = pushable<Fetched>({ objectMode: true });
    channel
      .stream({ op: "fetch", mailbox, after }, results.fetched, signal, parts.push)
      .then(() => parts.end(), parts.end);
    for await (const part of parts) {
      after = part.after;
      if (part.entries.length > 0) yield part.entries;
    }
  }
}
