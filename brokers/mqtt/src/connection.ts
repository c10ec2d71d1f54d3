import type { Limits } from "@bridge-harness/core";
import type { Clock } from "./clock.ts";
import type { Copies } from "./copies.ts";
import type { Feed } from "./feed.ts";
import type { Link } from "./link.ts";
import type { Reader } from "./reader.ts";
import type { StoredRetention } from "./retention.ts";

/** What mail, the log and records are built from. */
export interface Connection {
  /** Carries every write and the feed. */
  readonly link: Link;
  readonly feed: Feed;
  readonly reader: Reader;
  readonly copies: Copies;
  readonly retention: StoredRetention;
  readonly clock: Clock;
  readonly limits: Limits;
}
