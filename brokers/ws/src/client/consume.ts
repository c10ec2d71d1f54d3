import type { Entry } from "@bridge-harness/core";
import { type Fetched, results } from "../protocol.ts";
import type { Channel } from "./channel.ts";

/** One fetch at a time, and the next only when the caller has taken all that this one brought. */
export async function* consume(channel: Channel, mailbox: string, signal: AbortSignal): AsyncGenerator<Entry[]> {
  const arrived: Entry[] = [];
  let after = 0;
  let wake = (): void => {};
  const onPart = (part: Fetched): void => {
    arrived.push(...part.entries);
    after = part.after;
    wake();
  };
  while (!signal.aborted) {
    let isOpen = true;
    const fetching = channel.stream({ op: "fetch", mailbox, after }, results.fetched, signal, onPart);
    const onEnd = (): void => {
      isOpen = false;
      wake();
    };
    fetching.then(onEnd, onEnd);
    while (isOpen || arrived.length > 0) {
      if (arrived.length > 0) yield arrived.splice(0);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    await fetching;
  }
}
