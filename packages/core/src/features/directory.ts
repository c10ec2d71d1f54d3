import type { Member } from "../identity/member.ts";
import { isOccasional } from "../identity/person.ts";
import { idKey, type Presence, presenceOf, presences } from "../identity/presence.ts";
import { type Profile, profiles } from "../identity/profiles.ts";
import { findRoute } from "../mail/routes.ts";
import { parseAddress } from "../protocol/names.ts";

/** The agents, as a feature finds them. */
export interface Directory {
  /** The one agent that `send` would reach by this address. Undefined for a room. */
  find(address: string): Promise<Profile | undefined>;
  areOnline(ids: readonly string[]): Promise<boolean[]>;
  /** Undefined if it is offline. */
  presenceOf(id: string): Promise<Pick<Presence, "status" | "obstacle"> | undefined>;
  /** Whether an agent of this host comes and goes with each command, so that being offline says nothing. */
  isOccasional(host: string): boolean;
}

export function directoryOf({ link, identity }: Member): Directory {
  return {
    isOccasional,
    find: (typed) =>
      link.call(async (broker) => {
        const address = parseAddress(typed);
        if (address.type === "room") return undefined;
        const { to } = await findRoute(broker, identity.profile, address, identity.profile.project);
        return to.type === "agent" ? profiles.find(broker, [to.id]) : undefined;
      }),
    presenceOf: (id) => link.call((broker) => presenceOf(broker, idKey(id))),
    areOnline: (ids) => link.call(async (broker) => (await presences(broker, ids.map(idKey))).map(Boolean)),
  };
}
