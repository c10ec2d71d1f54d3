import { type Agent, type Batch, isRequest } from "@bridge-harness/core/internal";
import * as z from "zod/mini";

const ofHandover = z.object({ handover: z.string() });
const ofWithdrawal = z.object({ withdraws: z.string() });

/**
 * Whether this is a request that its outside caller has cancelled, or the word of that. A worker gets its mail one
 * message at a time, so that word would come only once the work was done.
 */
export async function isCalledOff(agent: Agent, { messages: [message, ...more] }: Batch): Promise<boolean> {
  if (message?.origin?.kind !== "outside" || more.length > 0) return false;
  if (message.parts?.cancels !== undefined) return true;
  if (!isRequest(message)) return false;
  const { messages } = await agent.history({ thread: message.id, from: `id:${message.from.id}` });
  return messages.some(({ parts }) => parts?.cancels === message.id);
}

/** Whether this hands over a task that has since been cancelled or taken back, as while the supervisor was down. */
export async function isWithdrawn(agent: Agent, { messages }: Batch): Promise<boolean> {
  const message = messages.at(-1);
  const handover = ofHandover.safeParse(message?.parts?.tasks).data?.handover;
  if (!message || !handover) return false;
  const { messages: thread } = await agent.history({ thread: message.thread ?? message.id });
  return thread.some(
    ({ origin, parts }) => !origin && ofWithdrawal.safeParse(parts?.tasks).data?.withdraws === handover,
  );
}
