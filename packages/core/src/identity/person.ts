import type { Broker } from "../broker.ts";
import type { Address } from "../protocol/names.ts";
import { idKey, presenceOf } from "./presence.ts";
import { nameHolders, profiles } from "./profiles.ts";
import { type Peer, peerOf } from "./roster.ts";

/** The host of a person who writes from the command line or the dashboard. */
export const personHost = "human";

/** Whether it comes and goes with each command, so that being offline says nothing about the mail that it has read. */
export function isOccasional(host: string | undefined): boolean {
  return host === personHost || host === "cli";
}

/** `user` and `human` are the sender's own person, who need never have joined, unless an agent has that name. */
export async function findOwnPerson(broker: Broker, address: Address, person?: string): Promise<Peer | undefined> {
  if (!person || address.type !== "agent" || !["user", "human"].includes(address.name)) return undefined;
  const holder = await nameHolders.find(broker, [address.name]);
  const namesake = holder && (await profiles.find(broker, [holder.id]));
  if (namesake && namesake.host !== personHost) return undefined;
  const [profile, presence] = await Promise.all([profiles.find(broker, [person]), presenceOf(broker, idKey(person))]);
  return peerOf(profile ?? { id: person, name: address.name, host: personHost }, presence);
}
