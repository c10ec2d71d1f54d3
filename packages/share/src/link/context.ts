import type { Share } from "../state.ts";
import type { Store } from "../store.ts";
import type { Member } from "../wire/members.ts";
import type { Local } from "./local.ts";
import type { Relay } from "./relay.ts";

/** What each part of the link to one other member works with. */
export interface Context {
  readonly store: Store;
  readonly local: Local;
  readonly relay: Relay;
  readonly member: Member;
  /** The member's. */
  readonly id: string;
  /** Read afresh each time, so that a `hold` or a `revoke` counts from the moment its command returns. */
  share(): Share;
}
