import { BridgeError, quote } from "@bridge-harness/system";
import { forgetSwitch } from "../brakes/pause.ts";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { briefings } from "../identity/briefings.ts";
import { idKey, presenceOf } from "../identity/presence.ts";
import { type NameHolder, nameHolders, type Profile, profiles } from "../identity/profiles.ts";
import { moveSeats, withAllRooms } from "../identity/rooms.ts";
import { storedMail } from "../mail/stored-mail.ts";
import { unattended } from "../mail/unattended.ts";
import { discard } from "../mail/undelivered.ts";
import { setAsideEntries } from "../mail/unreadable.ts";

export interface Forgotten {
  readonly id: string;
  readonly name: string;
  /** How many unread messages it had. */
  readonly discarded: number;
}

/**
 * Takes an offline agent off the bridge, and leaves its mail to expire. False if it has come back since `known` was
 * read. `names` holds at least the names that lead to it.
 */
export async function retire(broker: Broker, known: Profile, names: readonly NameHolder[]): Promise<boolean> {
  const { id } = known;
  const [current, presence] = await Promise.all([profiles.look(broker, [id]), presenceOf(broker, idKey(id))]);
  if (presence || current === "newer" || (current && current.seenAt !== known.seenAt)) return false;
  const profile = await withAllRooms(broker, known);
  await removeRecords(broker, profile, names);
  // An agent takes its id before it writes anything, so one that is still offline has lost no new record.
  const returned = await presenceOf(broker, idKey(id));
  if (!returned) return true;
  const restored = (await profiles.find(broker, [id])) ?? profile;
  await Promise.all([
    moveSeats(broker, undefined, restored),
    nameHolders.put(broker, [returned.name], { name: returned.name, id }),
    profiles.put(broker, [id], restored),
  ]);
  return false;
}

/** Retires an offline agent now, whatever mail it has. */
export async function forget(broker: Broker, link: Link, id: string, name: string): Promise<Forgotten> {
  const [profile, names] = await Promise.all([profiles.get(broker, [id]), nameHolders.list(broker)]);
  const isOffline = profile ? await retire(broker, profile, names) : !(await presenceOf(broker, idKey(id)));
  if (!isOffline) throw new BridgeError("AGENT_ONLINE", `${quote(name)} is online. End it first, then forget it.`);
  const fate = "will never be read: that agent had ended, and was removed from the bridge";
  return { id, name, discarded: await emptyMailbox(broker, link, id, fate) };
}

/** For a temporary agent that is closing, and still holds its id. */
export async function retireSelf(broker: Broker, link: Link, profile: Profile): Promise<void> {
  await removeRecords(broker, profile, await nameHolders.list(broker));
  await emptyMailbox(broker, link, profile.id, "will never be read: that agent was temporary, and has left");
}

/** The profile goes last, so that the next sweep finishes what a client that died here began. */
async function removeRecords(broker: Broker, profile: Profile, names: readonly NameHolder[]): Promise<void> {
  const { id } = profile;
  async function freeName({ name }: NameHolder): Promise<void> {
    if ((await nameHolders.find(broker, [name]))?.id === id) await nameHolders.put(broker, [name], undefined);
  }
  await Promise.all([
    // Even an empty mailbox is noted: a sender may have looked the agent up a moment ago.
    unattended.put(broker, [id], { id }),
    moveSeats(broker, profile, undefined),
    forgetSwitch(broker, id),
    briefings.put(broker, [id], undefined),
    setAsideEntries.put(broker, [id], undefined),
    ...names.filter((holder) => holder.id === id).map(freeName),
  ]);
  await profiles.put(broker, [id], undefined);
}

async function emptyMailbox(broker: Broker, link: Link, id: string, fate: string): Promise<number> {
  const [count = 0] = await broker.mail.count([id]);
  let discarded = 0;
  for await (const { mail, noise } of storedMail(broker, id, count)) {
    await Promise.all([discard(broker, link, id, mail, fate), broker.mail.ack(id, noise)]);
    discarded += mail.length;
  }
  return discarded;
}
