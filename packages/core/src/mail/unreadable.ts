import { quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { Broker, Entry } from "../broker.ts";
import type { Member } from "../identity/member.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Header } from "../protocol/message.ts";
import { Table } from "../protocol/table.ts";
import { sendNoticeOnce } from "./notice.ts";
import { discard } from "./undelivered.ts";

/** By agent. Only the start of the latest is kept, so that garbage cannot fill the broker. */
export const setAsideEntries: Table<{ readonly body: string }> = new Table("set-aside", z.object({ body: z.string() }));

export function lacksReason(features: readonly string[]): string {
  return `it lacks ${features.slice(0, 5).map(quote).join(" and ")}, which the message requires`;
}

/** Says why mail stays stored: to the agent, and once to the sender of a direct message. */
export function reportPassedOver(member: Member, header: Header | undefined, lacking: readonly string[]): void {
  const { link, notices } = member;
  notices.add(
    lacking.length > 0
      ? `Mail is waiting that this agent cannot read: ${lacksReason(lacking)}.`
      : "Mail from a newer bridge-harness is waiting. Upgrade this one to read it.",
  );
  if (header?.to.type !== "agent" || header.kind === "notice") return;
  const { id, from, to, expiresAt } = header;
  const cause = lacking.length > 0 ? lacksReason(lacking) : "its bridge-harness is too old for this kind of message";
  const content = `${quote(to.name)} cannot read your message ${id}: ${cause}. It stays stored until that is upgraded.`;
  const notice = { id: derivedId("passed-over", id), to: from, content };
  const telling = link.call((broker) => sendNoticeOnce(broker, link, notice, expiresAt));
  notices.inBackground("tell a sender that its mail cannot be read", telling);
}

/** Takes an entry that can never be shown out of the mailbox. Its sender is told, if it has one. */
export async function setAside(member: Member, broker: Broker, entry: Entry, header?: Header): Promise<void> {
  const { link, identity, notices } = member;
  const agent = identity.profile.id;
  const what = header
    ? `A message from ${quote(header.from.name)} that cannot be shown`
    : "Something that is no bridge-harness message";
  notices.add(`${what} was in the mailbox, and was set aside.`);
  const kept = setAsideEntries.put(broker, [agent], { body: entry.body.slice(0, 4096) });
  notices.inBackground("keep an unreadable entry", kept);
  if (!header) return broker.mail.ack(agent, [entry.id]);
  await discard(broker, link, agent, [header], "was set aside unread: it is malformed, or its data nests too deeply");
}
