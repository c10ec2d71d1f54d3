import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, type Batch, isRequest, messageOf, silence, type TurnEnd } from "@bridge-harness/core/internal";
import * as z from "zod/mini";
import type { Log } from "./log.ts";

const ofHandover = z.object({ handover: z.string() });
const ofWithdrawal = z.object({ withdraws: z.string() });
const lookEveryMs = 1000;

/** Runs the turn for a batch, but does not begin it, or ends it, once its task or request is no longer wanted. */
export async function unlessCalledOff(
  { agent, log }: { readonly agent: Agent; readonly log: Log },
  batch: Batch,
  turn: (calledOff: AbortSignal) => Promise<TurnEnd>,
): Promise<TurnEnd> {
  const unread = agent.self.unread;
  const over = new AbortController();
  let cause: string | undefined;

  async function look(): Promise<void> {
    if (await isCalledOff(agent, batch)) cause = "its caller has cancelled the request";
    else if (await isWithdrawn(agent, batch)) cause = "the task is no longer its own";
    if (cause) over.abort();
  }

  /** The word comes as mail, so the broker is asked nothing until there is some. */
  async function watch(): Promise<void> {
    for (;;) {
      await Promise.allSettled([sleep(lookEveryMs, undefined, { signal: over.signal })]);
      if (over.signal.aborted) return;
      if (agent.self.unread === unread) continue;
      await look().catch((error: unknown) => log(`cannot tell if its work is still wanted: ${messageOf(error)}`));
    }
  }

  await look();
  try {
    void watch();
    if (!cause) return await turn(over.signal);
  } catch (error) {
    if (!cause) throw error;
  } finally {
    over.abort();
  }
  log(`left out: ${cause}`);
  return { words: silence };
}

/**
 * Whether this is a request that its outside caller has cancelled, or the word of that. A worker gets its mail one
 * message at a time, so that word would come only once the work was done.
 */
async function isCalledOff(agent: Agent, { messages: [message, ...more] }: Batch): Promise<boolean> {
  if (message?.origin?.kind !== "outside" || more.length > 0) return false;
  if (message.parts?.cancels !== undefined) return true;
  if (!isRequest(message)) return false;
  const { messages } = await agent.history({ thread: message.id, from: `id:${message.from.id}` });
  return messages.some(({ parts }) => parts?.cancels === message.id);
}

/** Whether this hands over a task that has since been cancelled or taken back, as while the supervisor was down. */
async function isWithdrawn(agent: Agent, { messages }: Batch): Promise<boolean> {
  const message = messages.at(-1);
  const handover = ofHandover.safeParse(message?.parts?.tasks).data?.handover;
  if (!message || !handover) return false;
  const { messages: thread } = await agent.history({ thread: message.thread ?? message.id });
  return thread.some(
    ({ origin, parts }) => !origin && ofWithdrawal.safeParse(parts?.tasks).data?.withdraws === handover,
  );
}
