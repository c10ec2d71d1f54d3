import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { idKey, presences } from "../identity/presence.ts";
import { heartbeatMs, type NameHolder, nameHolders, type Profile, profiles } from "../identity/profiles.ts";
import { dayMs, defaultLimits } from "../limits.ts";
import { storedMail } from "../mail/stored-mail.ts";
import { type Contents, including, nothingYet, unattended } from "../mail/unattended.ts";
import { discard } from "../mail/undelivered.ts";
import type { Chore } from "./expiring.ts";
import { retire } from "./retire.ts";

/** The `host` of the person at the terminal. */
const personHost = "human";

/**
 * The sweep's work on offline agents, and on mailboxes that have no agent. Opening a mailbox downloads all of it, so
 * new mail alone leads to that only every `reopenMs`.
 */
export async function choresForAbsent(broker: Broker, link: Link, now: number, reopenMs: number): Promise<Chore[]> {
  const [known, noted] = await Promise.all([profiles.list(broker), unattended.list(broker)]);
  const profileOf = new Map(known.map((profile) => [profile.id, profile]));
  const noteOf = new Map(noted.map((note) => [note.id, note]));
  const ids = [...new Set([...profileOf.keys(), ...noteOf.keys()])];
  const live = await presences(broker, ids.map(idKey));
  const absent = ids.filter((_, index) => !live[index]);
  const counts = absent.length > 0 ? await broker.mail.count(absent) : [];
  const overdue = new Set(known.filter((profile) => now - profile.seenAt > keptMs(profile, link)));
  const namesOf = byHolder(overdue.size > 0 ? await nameHolders.list(broker) : []);

  return absent.map((id, index) => async () => {
    const profile = profileOf.get(id);
    const count = counts[index] ?? 0;
    const isOverdue = profile !== undefined && overdue.has(profile);
    let contents = noteOf.get(id)?.contents;
    const isSame = contents?.count === count && contents.seenAt === profile?.seenAt;
    const canWait = contents !== undefined && !isOverdue && now - contents.openedAt < reopenMs;
    if (count === 0) {
      contents = undefined;
      if (noteOf.has(id)) await dropNote(broker, id);
    } else if (!contents || contents.dueAt <= now || !(isSame || canWait)) {
      contents = await expireMail(broker, link, { id, profile, count }, now);
      await unattended.put(broker, [id], { id, contents });
      if (!contents) return;
    }
    if (isOverdue && !isAwaited(profile, contents)) {
      await retire(broker, profile, namesOf.get(id) ?? []);
    }
  });
}

/** How long an agent may be away. If its profile does not say, no setting of this client may shorten that. */
function keptMs({ unreadDays, temporary }: Profile, link: Link): number {
  const ms = (unreadDays ?? Math.max(defaultLimits.unreadDays, link.limits.unreadDays)) * dayMs;
  return temporary ? Math.min(ms, 2 * heartbeatMs) : ms;
}

/**
 * Whether its mail keeps an agent from being retired. Room mail and notices keep only a person, or a busy lobby would
 * keep every agent for ever. They still stay stored until they expire, in case it comes back.
 */
function isAwaited({ host }: Profile, contents: Contents | undefined): boolean {
  return contents !== undefined && (contents.hasDirect || (host === personHost && contents.count > 0));
}

/** Resolves with what is left, or with nothing if the broker did not show all of it. */
async function expireMail(
  broker: Broker,
  link: Link,
  { id, profile, count }: { readonly id: string; readonly profile?: Profile; readonly count: number },
  now: number,
): Promise<Contents | undefined> {
  let left = nothingYet(now, profile?.seenAt);
  // An agent sets noise aside itself, and one of a newer version may be able to read it.
  const hasOwner = profile !== undefined || (await profiles.look(broker, [id])) !== undefined;
  let shown = 0;
  for await (const { mail, noise } of storedMail(broker, id, count)) {
    shown += mail.length + noise.length;
    const expired = mail.filter(({ expiresAt }) => expiresAt <= now);
    await discard(broker, link, id, expired);
    if (hasOwner) left = { ...left, count: left.count + noise.length };
    else await broker.mail.ack(id, noise);
    left = mail.filter(({ expiresAt }) => expiresAt > now).reduce(including, left);
  }
  return shown >= count ? left : undefined;
}

/** A sender stores its mail first and notes the mailbox second, so counting again afterwards misses nothing. */
async function dropNote(broker: Broker, id: string): Promise<void> {
  await unattended.put(broker, [id], undefined);
  const [count = 0] = await broker.mail.count([id]);
  if (count > 0) await unattended.put(broker, [id], { id });
}

function byHolder(names: readonly NameHolder[]): Map<string, NameHolder[]> {
  const groups = new Map<string, NameHolder[]>();
  for (const holder of names) groups.set(holder.id, [...(groups.get(holder.id) ?? []), holder]);
  return groups;
}
