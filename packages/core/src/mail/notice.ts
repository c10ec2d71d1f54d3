import * as z from "zod/mini";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import type { Member } from "../identity/member.ts";
import { idKey, presenceOf } from "../identity/presence.ts";
import { profiles } from "../identity/profiles.ts";
import { dayMs, defaultLimits } from "../limits.ts";
import { toEntry } from "../protocol/entries.ts";
import { entryId } from "../protocol/ids.ts";
import type { Message, Sender } from "../protocol/message.ts";
import { Table } from "../protocol/table.ts";
import { noteIfOwnerless } from "./unattended.ts";

/** The sender of notices. A reply to it is only logged. */
export const bridgeId = "bridge-harness";

/** Mail from the bridge itself. Its id is derived from its subject, so that two clients that send it write one. */
export type Notice = Pick<Message, "id" | "content"> &
  Partial<Omit<Message, "to">> & { readonly to: Omit<Sender, "host"> };

/** That a notice was sent. The sweep removes it once its subject has expired. */
export interface Told {
  readonly id: string;
  readonly expiresAt: number;
}

/** By the notice's id. */
export const told: Table<Told> = new Table("told", z.object({ id: z.string(), expiresAt: z.number() }));

/** Whoever waits for these senders must also hear that no answer is coming. */
export function isFrom({ from, ending }: Message, senders: readonly string[]): boolean {
  return senders.includes(from.id) || (from.id === bridgeId && ending !== undefined);
}

/** It wakes nobody, unless it says so. False if the mailbox is full. */
export async function sendNotice(broker: Broker, link: Link, notice: Notice): Promise<boolean> {
  const { to } = notice;
  const [message, reader] = await Promise.all([completeNotice(broker, link, notice), readerOf(broker, to.id)]);
  if (to.id === bridgeId) return true;
  const { full } = await broker.mail.append(toEntry(message), [reader]);
  await noteIfOwnerless(broker, reader);
  return full.length === 0;
}

async function readerOf(broker: Broker, id: string): Promise<string> {
  const heir = (await profiles.find(broker, [id]))?.heir;
  return heir && !(await presenceOf(broker, idKey(id))) ? heir : id;
}

export async function completeNotice(broker: Broker, link: Link, { to, ...notice }: Notice): Promise<Message> {
  // Another client's short limit must not keep this from an agent that is away.
  const recipient = await profiles.find(broker, [to.id]);
  const days = Math.max(link.limits.unreadDays, recipient ? (recipient.unreadDays ?? defaultLimits.unreadDays) : 0);
  return {
    kind: "notice",
    from: { id: bridgeId, name: bridgeId, host: "bridge", project: to.project },
    to: { type: "agent", id: to.id, name: to.name },
    timestamp: Date.now(),
    expiresAt: Math.round(link.clock.latest + days * dayMs),
    wake: false,
    hops: 0,
    ...notice,
  };
}

/** For a notice whose cause is found again after each restart: a broker drops a repeated id only for two minutes. */
export async function sendNoticeOnce(broker: Broker, link: Link, notice: Notice, until: number): Promise<void> {
  const { id } = notice;
  if (await told.look(broker, [id])) return;
  await sendNotice(broker, link, notice);
  await told.put(broker, [id], { id, expiresAt: until });
}

/** For a host that reports its turns, it is mail for the next one. Any other gets it with its next tool call. */
export function tellAgent({ link, identity, presence, notices }: Member, content: string): void {
  const notice = { id: entryId(), to: identity.profile, content };
  const send = (broker: Broker): Promise<boolean> => sendNotice(broker, link, notice);
  if (presence.condition.reportsTurns) notices.inBackground("store a notice", link.call(send));
  else notices.add(content);
}
