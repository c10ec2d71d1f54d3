import type { Link } from "../connection/link.ts";
import { idKey, presences } from "../identity/presence.ts";
import { type Profile, profiles } from "../identity/profiles.ts";
import { toEntry } from "../protocol/entries.ts";
import { entryId } from "../protocol/ids.ts";

/** For a feature that chooses a few of many agents to nudge, and must not pay for each of the others. */
export interface Nudges {
  /** All that have the feature, online or not. */
  agents(): Promise<Profile[]>;
  profileOf(id: string): Promise<Profile | undefined>;
  /** An agent is `free` if it is idle, and mail would wake it now. */
  statesOf(ids: readonly string[]): Promise<("free" | "occupied" | "offline")[]>;
  /** Calls `onNudge` with `note` in each of these agents. One that is offline finds the nudge in its mailbox. */
  send(ids: readonly string[], note?: unknown): Promise<void>;
}

export function nudgesOf(link: Link, feature: string): Nudges {
  return {
    agents: async () =>
      (await link.call((broker) => profiles.list(broker))).filter(({ understands }) => understands?.includes(feature)),
    profileOf: (id) => link.call((broker) => profiles.find(broker, [id])),
    async statesOf(ids) {
      const live = await link.call((broker) => presences(broker, ids.map(idKey)));
      return live.map((each) => (!each ? "offline" : each.status === "idle" && !each.obstacle ? "free" : "occupied"));
    },
    async send(ids, note) {
      const entry = toEntry({ kind: "nudge", id: entryId(), feature, note });
      if (ids.length > 0) await link.call((broker) => broker.mail.append(entry, ids));
    },
  };
}
