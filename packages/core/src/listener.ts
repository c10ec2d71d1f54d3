import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "./errors.ts";
import type { Message } from "./message.ts";
import { Signal } from "./signal.ts";
import type { WakeGate } from "./wake-gate.ts";

/** Acknowledgements go out between turns of the event loop, so a backlog has to leave it some. */
const messagesPerTurn = 64;
/** In a stream of mail, one receipt then serves many messages. */
const gatherMs = 5;
/** A handler that is done sooner never shows as busy: reporting that would cost more than the message did. */
const busyAfterMs = 200;

/** Gives a program its mail, one message at a time. Returns the function that stops it. */
export function listen(gate: WakeGate, handler: (message: Message) => unknown): () => void {
  const { link, identity, mailbox, hops } = gate;
  const stopped = new AbortController();
  const changed = new Signal();
  const detach = gate.attach(() => changed.emit());
  const hasMail = (): boolean => !stopped.signal.aborted && link.broker !== undefined && gate.passes(() => true);
  let handling = false;
  const showBusy = setTimeout(() => handling && gate.report("busy", undefined), busyAfterMs);

  async function handleNext(): Promise<void> {
    await gate.check();
    const batch = hasMail() ? mailbox.hold(first(mailbox.available()), { fit: Infinity, gatherMs }) : undefined;
    const message = batch?.messages[0];
    if (!batch || !message) return;
    mailbox.events.delivered(batch.messages);
    handling = true;
    showBusy.refresh();
    try {
      await handler(message);
      identity.inBackground("acknowledge mail", batch.confirm());
    } catch (error) {
      batch.release();
      throw error;
    } finally {
      handling = false;
      hops.reset();
    }
  }

  async function run(): Promise<void> {
    for (let handled = 1, failures = 0; !stopped.signal.aborted; handled++) {
      gate.report("idle", undefined);
      if (!hasMail()) {
        await changed.next(Infinity, stopped.signal);
        continue;
      }
      try {
        await handleNext();
        failures = 0;
        if (handled % messagesPerTurn === 0) await nextTurn();
      } catch (error) {
        if (stopped.signal.aborted) return;
        gate.report("idle", `its handler failed: ${messageOf(error).slice(0, 200)}`);
        await new Signal().next(Math.min(250 * 2 ** failures++, 30_000), stopped.signal);
      }
    }
  }

  void run();
  return () => {
    stopped.abort();
    clearTimeout(showBusy);
    detach();
  };
}

function* first<T>(items: Iterable<T>): Generator<T> {
  for (const item of items) return yield item;
}
