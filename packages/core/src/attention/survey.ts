import pLimit from "p-limit";
import { everyone, readSwitches } from "../brakes/pause.ts";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { readDialogs } from "../dialogs/records.ts";
import type { Traffic } from "../history/traffic.ts";
import type { RosterEntry } from "../identity/roster.ts";
import { readRoster } from "../identity/roster.ts";
import { failedRequests, openRequests } from "../mail/request-records.ts";
import { Table } from "../protocol/table.ts";
import { dismissals } from "./dismissals.ts";
import { flags } from "./flags.ts";
import type { Inspector } from "./inspection.ts";
import type { Attention, Need } from "./need.ts";
import { judge } from "./rule.ts";
import { UnreadMail } from "./unread.ts";

/** Gathers the facts that the rule goes by. It remembers enough to be asked every second. */
export class Survey {
  readonly #link: Link;
  readonly #traffic: Traffic;
  readonly #inspectors: readonly Inspector[];
  readonly #mail = new UnreadMail();
  readonly #oneAtATime = pLimit(1);
  #isFollowing = false;

  constructor(link: Link, traffic: Traffic, inspectors: readonly Inspector[]) {
    this.#inspectors = inspectors;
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
        const waiting = roster.filter(({ status }) => status === "waiting");
        const dialogs = await Promise.all(waiting.map(async ({ id }) => [id, await readDialogs(broker, id)] as const));
        const pausedForAll = switchOf(everyone)?.paused ?? false;
        return judge({
          now: this.#link.clock.shared,
          own,
          roster,
          unread,
          dialogs: new Map(dialogs),
          open,
          failed,
          flagged,
          inspected: await this.#inspect(broker, roster),
          dismissed,
          pausedForAll,
        });
      });
    });
  }

  async #inspect(broker: Broker, roster: readonly RosterEntry[]): Promise<Need[]> {
    const found = this.#inspectors.map((inspector) =>
      inspector.inspect?.({
        now: this.#link.clock.shared,
        roster,
        records(name, schema) {
          const table = new Table(`${inspector.name}/${name}`, schema, inspector.recordVersion ?? 1);
          return { get: (key) => table.find(broker, key), list: (prefix) => table.list(broker, prefix) };
        },
      }),
    );
    return (await Promise.all(found)).flatMap((needs) => needs ?? []);
  }
}
