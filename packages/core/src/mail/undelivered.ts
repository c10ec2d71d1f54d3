import { hasCode, quote } from "@bridge-harness/system";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { toEntry } from "../protocol/entries.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Header } from "../protocol/message.ts";
import { sendNotice } from "./notice.ts";
import { endUnanswered, failedRequests, keyOf, openRequests } from "./request-records.ts";

/**
 * Takes mail out of a mailbox unread, and tells the senders of the direct messages. Two clients may do it at once.
 * `fate` completes "Your message to NAME".
 */
export async function discard(
  broker: Broker,
  link: Link,
  agent: string,
  mail: readonly Header[],
  fate = "expired unread",
): Promise<void> {
  if (mail.length === 0) return;
  const notices = mail.map(async (header) => {
    const { kind, id, from, to, content } = header;
    if (kind === "notice" || to.type !== "agent") return;
    const request = await openRequests.find(broker, keyOf(header));
    if (request) {
      // A sender whose mailbox is full finds out for itself, as the record stays.
      const ended = endUnanswered(broker, link, request, "failed", `The message to ${quote(to.name)} ${fate}`);
      return ended.catch((error: unknown) => (hasCode(error, "MAILBOX_FULL") ? undefined : Promise.reject(error)));
    }
    // Its sender has had the ending.
    if (await failedRequests.find(broker, keyOf(header))) return;
    const text = `Your message ${id} to ${quote(to.name)} ${fate}.${content ? ` It began: ${quote(content)}` : ""}`;
    await sendNotice(broker, link, { id: derivedId("expired", id), to: from, content: text });
  });
  const messages = mail.map(({ id }) => id);
  const id = derivedId("expired", agent, ...messages);
  const receipt = toEntry({ kind: "receipt", id, state: "expired", agent, messages, timestamp: Date.now() });
  await Promise.all([...notices, broker.mail.append(receipt, [])]);
  await broker.mail.ack(agent, messages);
}
