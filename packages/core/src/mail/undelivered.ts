import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { toEntry } from "../protocol/entries.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Header } from "../protocol/message.ts";
import { quote } from "../text.ts";
import { sendNotice } from "./notice.ts";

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
  const notices = mail.flatMap(({ kind, id, from, to, content }) => {
    if (kind === "notice" || to.type !== "agent") return [];
    const text = `Your message ${id} to ${quote(to.name)} ${fate}.${content ? ` It began: ${quote(content)}` : ""}`;
    return sendNotice(broker, link, { id: derivedId("expired", id), to: from, content: text });
  });
  const messages = mail.map(({ id }) => id);
  const id = derivedId("expired", agent, ...messages);
  const receipt = toEntry({ kind: "receipt", id, state: "expired", agent, messages, timestamp: Date.now() });
  await Promise.all([...notices, broker.mail.append(receipt, [])]);
  await broker.mail.ack(agent, messages);
}
