import { BridgeError, quote } from "@bridge-harness/system";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { dayMs } from "../limits.ts";
import { toEntry } from "../protocol/entries.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Message } from "../protocol/message.ts";
import { sendNotice } from "./notice.ts";
import { failedRequests, keyOf, openRequests, recordOf } from "./request-records.ts";

/** Sends a failed request again for its sender, who gets its ending. A broker keeps one entry for an id, so it has a new one. */
export async function repeatRequest(broker: Broker, link: Link, request: Message): Promise<void> {
  const failed = await failedRequests.find(broker, keyOf(request));
  if (!failed) throw new BridgeError("INVALID_INPUT", `request ${request.id} has not failed, or has been sent again.`);
  const again: Message = {
    ...request,
    // Whoever asked a question has stopped waiting for it.
    kind: "message",
    id: derivedId("again", request.id),
    thread: request.thread ?? request.id,
    chain: failed.chain,
    replyTo: undefined,
    answers: [],
    wake: true,
    timestamp: Date.now(),
    expiresAt: Math.round(link.clock.latest + link.limits.unreadDays * dayMs),
  };
  const { id, from, thread } = again;
  await openRequests.put(broker, keyOf(again), recordOf(again, failed.to));
  if ((await broker.mail.append(toEntry(again), [failed.to.id])).full.length > 0) {
    await openRequests.put(broker, keyOf(again), undefined);
    throw new BridgeError("MAILBOX_FULL", `${quote(failed.to.name)} has no room for the request.`);
  }
  const content = `A person has sent your request ${request.id} to ${quote(failed.to.name)} again, as ${id}.`;
  await sendNotice(broker, link, { id: derivedId("repeated", id), to: from, content, thread });
  await failedRequests.put(broker, keyOf(request), undefined);
}
