import { setMaxListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../errors.ts";
import type { Message } from "../protocol/message.ts";
import { Signal } from "../signal.ts";
import type { WakeGate } from "./gate.ts";

/** Answers and acknowledgements go out between turns of the event loop, so a backlog has to leave it some. */
const messagesPerTurn = 16;
/** A lone message is acknowledged at once. A stream is acknowledged this often, so that one receipt serves many. */
const gatherMs = 20;
/** A handler that is done sooner never shows as busy: reporting that would cost more than the message did. */
const busyAfterMs = 200;

/** Gives a program its mail, one message at a time. Returns the function that stops it. */
export function listen(gate: WakeGate, handler: (message: Message) => unknown): () => void {
  const { mailbox, hops } = gate;
  const { link, notices } = gate.member;
  const stopped = new AbortController();
  setMaxListeners(0, stopped.signal);
  const changed = new Signal();
  const detach = gate.attach(() => changed.emit());
  const hasMail = (): boolean => !stopped.signal.aborted && link.broker !== undefined && gate.passes(() => true);
  /** By message id. A message that failed stays checked out while it waits, so only its sender's mail waits with it. */
  const failing = new Map<string, { readonly tries: number; readonly cause: string }>();
  const obstacle = (): string | undefined => [...failing.values()][0]?.cause;
  let handling = false;
  const showBusy = setTimeout(() => handling && gate.report("busy", obstacle()), busyAfterMs);

  async function handle(message: Message): Promise<void> {
    const batch = mailbox.checkOut([message], gatherMs);
    hops.heard([message]);
    handling = true;
    showBusy.refresh();
    try {
      await handler(message);
      failing.delete(message.id);
      notices.inBackground("acknowledge mail", batch.confirm());
    } catch (error) {
      const tries = (failing.get(message.id)?.tries ?? 0) + 1;
      failing.set(message.id, { tries, cause: `its handler failed: ${messageOf(error).slice(0, 200)}` });
      void new Signal().next(Math.min(125 * 2 ** tries, 30_000), stopped.signal).then(batch.putBack);
    } finally {
      handling = false;
      hops.reset();
    }
  }

  async function run(): Promise<void> {
    for (let handled = 1; !stopped.signal.aborted; handled++) {
      if (mailbox.unread === 0) failing.clear();
      gate.report("idle", obstacle());
      // The check fails only with the connection, which the link is already mending.
      const isReady = hasMail() && (await gate.check().then(hasMail, () => false));
      if (isReady) {
        mailbox.dropExpired();
        const [message] = mailbox.available();
        if (message) await handle(message);
      } else if (!stopped.signal.aborted) await changed.next(hasMail() ? 100 : Infinity);
      if (handled % messagesPerTurn === 0) await nextTurn();
    }
  }

  void run();
  return () => {
    stopped.abort();
    changed.emit();
    clearTimeout(showBusy);
    detach();
  };
}
