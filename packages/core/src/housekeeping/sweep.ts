import * as z from "zod/mini";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { heartbeatMs } from "../identity/identity.ts";
import { idKey, presences } from "../identity/presence.ts";
import { nameHolders, type Profile, profiles } from "../identity/profiles.ts";
import { moveSeats } from "../identity/rooms.ts";
import { dayMs, type Limits } from "../limits.ts";
import { discard } from "../mail/undelivered.ts";
import { decodeEnvelope, headerOf } from "../protocol/envelope.ts";
import { Table } from "../protocol/table.ts";
import { forgetSwitch } from "../wake/pause.ts";

const sweeps = new Table("swept", z.object({ at: z.number() }));

/** How often an agent shows that it is there and looks for mail to expire. */
export function upkeepMs(limits: Limits): number {
  return Math.max(100, Math.min(heartbeatMs, (limits.unreadDays * dayMs) / 4));
}

/** Expires offline agents' old mail and retires the long gone. No server runs our code, so clients take turns at it. */
export async function sweep(broker: Broker, link: Link): Promise<void> {
  const { limits } = link;
  const now = link.clock.earliest;
  const last = await sweeps.look(broker, ["last"]);
  if (last === "newer" || (last && Math.abs(now - last.at) < upkeepMs(limits))) return;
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
    await expireUntil(broker, profile.id, counts[index] ?? 0, isGone ? Infinity : now, link);
    if (isGone) await retire(broker, profile);
  }
}

async function expireUntil(broker: Broker, agent: string, count: number, time: number, link: Link): Promise<void> {
  let left = count;
  if (left === 0) return;
  for await (const entries of broker.mail.consume(agent, AbortSignal.timeout(5000))) {
    const messages = entries.map(({ body }) => headerOf(decodeEnvelope(body))).filter((header) => header !== undefined);
    const expired = messages.filter(({ expiresAt }) => expiresAt <= time);
    await discard(broker, link, agent, expired);
    left -= entries.length;
    if (left <= 0 || expired.length < messages.length) return;
  }
}

async function retire(broker: Broker, profile: Profile): Promise<void> {
  const { id, seenAt } = profile;
  const [names, current] = await Promise.all([nameHolders.list(broker), profiles.find(broker, [id])]);
  if (current?.seenAt !== seenAt) return;
  await Promise.all([
    moveSeats(broker, profile, undefined),
    forgetSwitch(broker, id),
    ...names.filter((holder) => holder.id === id).map(({ name }) => nameHolders.put(broker, [name], undefined)),
  ]);
  await profiles.put(broker, [id], undefined);
}
