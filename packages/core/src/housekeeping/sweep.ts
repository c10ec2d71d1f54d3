import * as z from "zod/mini";
import type { Broker } from "../broker.ts";
import { heartbeatMs } from "../identity/identity.ts";
import { idKey, presences } from "../identity/presence.ts";
import { nameHolders, type Profile, profiles } from "../identity/profiles.ts";
import { moveSeats } from "../identity/rooms.ts";
import { dayMs, type Limits } from "../limits.ts";
import { Table } from "../protocol/codec.ts";
import { decodeEnvelope, isMessage, type Message, notice, toEntry } from "../protocol/envelope.ts";
import { derivedId } from "../protocol/ids.ts";
import { quote } from "../text.ts";
import { forgetSwitch } from "../wake/pause.ts";

const sweeps = new Table("swept", z.object({ at: z.number() }));

/** How often an agent shows that it is there and looks for mail to expire. */
export function upkeepMs(limits: Limits): number {
  return Math.max(100, Math.min(heartbeatMs, (limits.unreadDays * dayMs) / 4));
}

/** Takes messages out of a mailbox unread, and tells the senders of the direct ones. Two clients may do it at once. */
export async function expire(
  broker: Broker,
  agent: string,
  expired: readonly Message[],
  limits: Limits,
): Promise<void> {
  if (expired.length === 0) return;
  const notices = expired.flatMap(({ kind, id, from, to, content }) => {
    if (kind === "notice" || to.type !== "agent") return [];
    const text = `Your message ${id} to ${quote(to.name)} expired unread. It began: ${quote(content)}`;
    const entry = toEntry(notice(derivedId("expired", id), from, text, limits.unreadDays * dayMs));
    return broker.mail.append(entry, [from.id]);
  });
  const messages = expired.map(({ id }) => id);
  const id = derivedId("expired", agent, ...messages);
  const receipt = toEntry({ kind: "receipt", id, state: "expired", agent, messages, timestamp: Date.now() });
  await Promise.all([...notices, broker.mail.append(receipt, [])]);
  await broker.mail.ack(agent, messages);
}

/** Expires offline agents' old mail and retires the long gone. No server runs our code, so clients take turns at it. */
export async function sweep(broker: Broker, limits: Limits): Promise<void> {
  const now = Date.now();
  const last = await sweeps.get(broker, ["last"]);
  if (last && Math.abs(now - last.at) < upkeepMs(limits)) return;
  await sweeps.put(broker, ["last"], { at: now });
  const known = await profiles.list(broker);
  const live = await presences(
    broker,
    known.map(({ id }) => idKey(id)),
  );
  const away = known.filter((_, index) => !live[index]);
  const counts = await broker.mail.count(away.map(({ id }) => id));
  for (const [index, profile] of away.entries()) {
    const isGone = now - profile.seenAt > limits.unreadDays * dayMs;
    await expireUntil(broker, profile.id, counts[index] ?? 0, isGone ? Infinity : now, limits);
    if (isGone) await retire(broker, profile);
  }
}

async function expireUntil(broker: Broker, agent: string, count: number, time: number, limits: Limits): Promise<void> {
  let left = count;
  if (left === 0) return;
  for await (const entries of broker.mail.consume(agent, AbortSignal.timeout(5000))) {
    const messages = entries.map(({ body }) => decodeEnvelope(body)).filter(isMessage);
    const expired = messages.filter(({ expiresAt }) => expiresAt <= time);
    await expire(broker, agent, expired, limits);
    left -= entries.length;
    if (left <= 0 || expired.length < messages.length) return;
  }
}

async function retire(broker: Broker, profile: Profile): Promise<void> {
  const { id, seenAt } = profile;
  const [names, current] = await Promise.all([nameHolders.list(broker), profiles.get(broker, [id])]);
  if (current?.seenAt !== seenAt) return;
  await Promise.all([
    moveSeats(broker, profile, undefined),
    forgetSwitch(broker, id),
    ...names.filter((holder) => holder.id === id).map(({ name }) => nameHolders.put(broker, [name], undefined)),
  ]);
  await profiles.put(broker, [id], undefined);
}
