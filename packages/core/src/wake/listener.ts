import { setMaxListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Backoff, messageOf } from "@bridge-harness/system";
import { chainOf } from "../brakes/loop-limit.ts";
import type { WakeGate } from "../mail/gate.ts";
import type { Message } from "../protocol/message.ts";
import { Signal } from "../signal.ts";

/** Answers and acknowledgements go out between turns of the event loop, so a backlog has to leave it some. */
const messagesPerTurn = 16;
/** A lone message is acknowledged at once. A stream is acknowledged this often, so that one receipt serves many. */
const gatherMs = 20;
/** A handler that is done sooner never shows as busy: reporting that would cost more than the message did. */
const busyAfterMs = 200;
/** The hop count is published for commands that a handler runs. None of those is done in less than this. */
const publishEveryMs = 50;
/** The published count is kept this long, for a command that the handler started and did not wait for. */
const keepPublishedMs = 2000;

/** Gives a program its mail, one message at a time. Returns the function that stops it. */
export function listen(
  gate: WakeGate,
  handler: (message: Message) => unknown,
  reader: "listener" | "service" = "listener",
): () => void {
  const { mailbox, lineage } = gate;
  const { link, notices } = gate.member;
  const stopped = new AbortController();
  setMaxListeners(0, stopped.signal);
  const changed = new Signal();
  const detach = gate.attach(reader, () => changed.emit());
  /** By message id. A message that failed stays checked out while it waits, so only its sender's mail waits with it. */
  const failing = new Map<string, { readonly backoff: Backoff; readonly cause: string }>();
  const obstacle = (): string | undefined => [...failing.values()][0]?.cause;
  let handling = false;
  let publishedAt = Number.NEGATIVE_INFINITY;
  const showBusy = setTimeout(() => handling && gate.report("busy", obstacle()), busyAfterMs);
  const unpublish = setTimeout(() => handling || gate.publishCause(), keepPublishedMs).unref();

  /** Held mail keeps its sender's later mail waiting, unless that comes of another prompt: then it goes first. */
  function next(): Message | undefined {
    if (stopped.signal.aborted || !link.broker || gate.paused) return undefined;
    const firstHeld = new Map<string, Message>();
    for (const message of mailbox.available()) {
      const ahead = firstHeld.get(message.from.id);
      if (gate.holds(message)) firstHeld.set(message.from.id, ahead ?? message);
      else if (!ahead || chainOf(ahead) !== chainOf(message)) return ahead ?? message;
    }
    return undefined;
  }

  async function handle(message: Message): Promise<void> {
    const checkout = mailbox.checkOut([message], gatherMs);
    gate.enter([message]);
    handling = true;
    showBusy.refresh();
    try {
      if (performance.now() - publishedAt > publishEveryMs) {
        await gate.publishCause();
        // Counted from the answer, or on a slow link every message would wait for a round trip.
        publishedAt = performance.now();
      }
      await handler(message);
      failing.delete(message.id);
      notices.inBackground("acknowledge mail", checkout.confirm());
    } catch (error) {
      const backoff = failing.get(message.id)?.backoff ?? new Backoff(250, 30_000);
      failing.set(message.id, { backoff, cause: `its handler failed: ${messageOf(error).slice(0, 200)}` });
      void new Signal().next(backoff.next(), stopped.signal).then(checkout.putBack);
    } finally {
      handling = false;
      lineage.reset();
      unpublish.refresh();
    }
  }

  async function run(): Promise<void> {
    for (let handled = 1; !stopped.signal.aborted; handled++) {
      if (mailbox.unread === 0) failing.clear();
      gate.report("idle", obstacle());
      // The check fails only with the connection, which the link is already mending.
      const isReady = next() && (await gate.check().then(next, () => undefined));
      if (isReady) {
        mailbox.dropExpired();
        const message = next();
        if (message) await handle(message);
      } else if (!stopped.signal.aborted) await changed.next(next() ? 100 : Infinity);
      if (handled % messagesPerTurn === 0) await nextTurn();
    }
  }

  void run();
  return () => {
    stopped.abort();
    changed.emit();
    clearTimeout(showBusy);
    clearTimeout(unpublish);
    detach();
  };
}
