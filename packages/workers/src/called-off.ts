import { type Agent, type Batch, isRequest } from "@bridge-harness/core/internal";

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
