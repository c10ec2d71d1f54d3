import type { Link } from "../connection/link.ts";
import { type Delay, noteDelay, readDelays } from "../history/delays.ts";
import { type Briefing, briefings } from "../identity/briefings.ts";
import { type Notice, sendNotice, told } from "../mail/notice.ts";
import { repeatRequest } from "../mail/repeat.ts";
import { derivedId, entryId } from "../protocol/ids.ts";
import type { Message } from "../protocol/message.ts";
import { dismiss, rememberedMs } from "./dismissals.ts";
import { type Flag, flags } from "./flags.ts";
import type { Need } from "./need.ts";

/** What notifiers on any number of machines share, so that each target hears of each need once. */
export class Ledger {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
  }

  /** Shows these needs to one person for `forMs`, in place of those that `source` raised for them before. */
  raise(person: string, source: string, needs: readonly Need[], forMs: number): Promise<void> {
    return this.#link.call(async (broker) => {
      const expiresAt = this.#link.clock.latest + forMs;
      const raised = needs.map((need) => ({ ...need, key: derivedId(person, need.id), person, source, expiresAt }));
      const isOver = (flag: Flag): boolean =>
        flag.person === person && flag.source === source && !raised.some(({ key }) => key === flag.key);
      await Promise.all([
        ...(await flags.list(broker)).filter(isOver).map(({ key }) => flags.put(broker, [key], undefined)),
        ...raised.map((flag) => flags.put(broker, [flag.key], flag)),
      ]);
    });
  }

  /** Takes a need off a person's list, wherever that is shown. Its mail stays unread. */
  dismiss(person: string, need: string): Promise<void> {
    return this.#link.call((broker) => dismiss(broker, this.#link, person, need));
  }

  /** Keeps, for the report, that an agent could not work for a while. */
  noteDelay(delay: Delay): Promise<void> {
    return noteDelay(this.#link, delay);
  }

  /** Those of the last week, oldest first. */
  delays(): Promise<Delay[]> {
    return readDelays(this.#link);
  }

  /** Keeps what an agent is told again whenever its host loses its context. */
  keepBriefing(agent: string, briefing: Briefing): Promise<void> {
    return this.#link.call((broker) => briefings.put(broker, [agent], briefing));
  }

  /** Has a failed request run again. Its sender gets the answer. */
  repeat(request: Message): Promise<void> {
    return this.#link.call((broker) => repeatRequest(broker, this.#link, request));
  }

  /** Tells an agent what a person did. It comes from the bridge, so it answers nothing. False if the mailbox is full. */
  inform(notice: Pick<Notice, "to" | "content" | "wake">): Promise<boolean> {
    const id = entryId();
    return this.#link.call((broker) => sendNotice(broker, this.#link, { ...notice, id }));
  }

  /**
   * Calls `tell` with those of `needs` that nobody has told `target`, if there are any. If it rejects, they stay untold.
   * False if another is telling that target just now.
   */
  async tellOnce(target: string, needs: readonly Need[], tell: (needs: Need[]) => Promise<void>): Promise<boolean> {
    const link = this.#link;
    const idOf = (need: Need): string => derivedId("notified", target, need.id);
    const duty = ["notifying", target];
    if (!(await link.call((broker) => broker.claims.claim(duty, "held")))) return false;
    try {
      const known = await link.call((broker) => Promise.all(needs.map((need) => told.look(broker, [idOf(need)]))));
      const untold = needs.filter((_, index) => !known[index]);
      if (untold.length > 0) await tell(untold);
      const expiresAt = link.clock.latest + rememberedMs;
      await link.call((broker) => Promise.all(untold.map(idOf).map((id) => told.put(broker, [id], { id, expiresAt }))));
      return true;
    } finally {
      await link.call((broker) => broker.claims.release(duty));
    }
  }
}
