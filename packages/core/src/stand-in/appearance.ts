import { isDeepStrictEqual } from "node:util";
import type { Link } from "../connection/link.ts";
import { Announcer, type Holder } from "../identity/announcer.ts";
import type { Notices } from "../identity/notices.ts";
import { elsewhere, type Status } from "../identity/presence.ts";
import { randomId } from "../protocol/ids.ts";

/** How the agent elsewhere is doing. */
export interface Appearance {
  readonly status: Status | "offline";
  /** Why mail would not wake it now. Senders are told. */
  readonly obstacle?: string;
}

/** No presence, so every version takes the agent for offline. The claim still keeps its id and name for it. */
const awayNote = "away";

/** Announces the state of the agent elsewhere, and not that of this process. */
export class StandInAnnouncer extends Announcer {
  override readonly run: string;
  #shown: Appearance;
  #since = Date.now();

  constructor(link: Link, notices: Notices, understands: readonly string[], first: Appearance, forwards: boolean) {
    super(link, notices, understands);
    this.run = forwards ? elsewhere : randomId();
    this.#shown = first;
  }

  get isAway(): boolean {
    return this.#shown.status === "offline";
  }

  override note(holder: Holder): string {
    const { status, obstacle = this.condition.obstacle } = this.#shown;
    if (status === "offline") return awayNote;
    const shown = { status, obstacle, since: this.#since, reportsTurns: true };
    return super.note(holder, { ...this.condition, ...shown });
  }

  async show(next: Appearance): Promise<void> {
    if (isDeepStrictEqual(next, this.#shown)) return;
    if (next.status !== this.#shown.status) this.#since = Date.now();
    this.#shown = next;
    await this.announce();
  }
}
