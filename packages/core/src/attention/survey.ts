import pLimit from "p-limit";
import { everyone, readSwitches } from "../brakes/pause.ts";
import type { Link } from "../connection/link.ts";
import type { Traffic } from "../history/traffic.ts";
import { readRoster } from "../identity/roster.ts";
import { failedRequests, openRequests } from "../mail/request-records.ts";
import { dismissals } from "./dismissals.ts";
import { flags } from "./flags.ts";
import type { Attention } from "./need.ts";
import { judge } from "./rule.ts";
import { UnreadMail } from "./unread.ts";

/** Gathers the facts that the rule goes by. It remembers enough to be asked every second. */
export class Survey {
  readonly #link: Link;
  readonly #traffic: Traffic;
  readonly #mail = new UnreadMail();
  readonly #oneAtATime = pLimit(1);
  #isFollowing = false;

  constructor(link: Link, traffic: Traffic) {
    this.#link = link;
    this.#traffic = traffic;
  }

  /** `alias` is another id of the same person. */
  take(person: string, alias: string = person): Promise<Attention> {
    return this.#oneAtATime(async () => {
      if (!this.#isFollowing) await this.#traffic.add((event) => this.#mail.saw(event));
      this.#isFollowing = true;
      const news = this.#mail.takeNews();
      const own = [...new Set([person, alias])];
      return this.#link.call(async (broker) => {
        const [roster, open, failed, flagged, dismissed, switchOf] = await Promise.all([
          readRoster(broker, {}),
          openRequests.list(broker),
          failedRequests.list(broker),
          flags.list(broker),
          Promise.all(own.map((id) => dismissals.list(broker, [id]))).then((lists) => lists.flat()),
          readSwitches(broker),
        ]);
        const unread = await this.#mail.find(broker, { roster, own, news });
        const pausedForAll = switchOf(everyone)?.paused ?? false;
        return judge({
          now: this.#link.clock.shared,
          own,
          roster,
          unread,
          open,
          failed,
          flagged,
          dismissed,
          pausedForAll,
        });
      });
    });
  }
}
