import type { Link } from "../connection/link.ts";
import type { Proofs } from "../protocol/proofs.ts";
import type { Variables } from "../protocol/secret-text.ts";
import type { Announcer } from "./announcer.ts";
import type { Identity } from "./identity.ts";
import type { Notices } from "./notices.ts";

/** One agent's place on the bridge: what each of its parts works with. */
export interface Member {
  readonly link: Link;
  readonly identity: Identity;
  readonly presence: Announcer;
  readonly notices: Notices;
  readonly proofs: Proofs;
  /** The variables that may hold its keys. */
  readonly secrets?: () => Variables;
}
