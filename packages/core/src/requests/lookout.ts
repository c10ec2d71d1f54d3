import { countdown, quote } from "@bridge-harness/system";
import type { Broker } from "../broker.ts";
import { readDeliveries } from "../history/history.ts";
import type { Member } from "../identity/member.ts";
import { isOccasional } from "../identity/person.ts";
import { elsewhere, idKey, type Presence, presences } from "../identity/presence.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import { sendNoticeOnce } from "../mail/notice.ts";
import { about, endUnanswered, keyOf, openRequests } from "../mail/request-records.ts";
import { derivedId } from "../protocol/ids.ts";
import { Signal } from "../signal.ts";
import type { Awaited, Pending } from "./awaited.ts";

const lookEveryMs = 1500;
const reloadEveryMs = 30_000;
/** Longer than a live agent takes to reconnect. When a broker restarts, every agent is offline for a moment. */
const graceMs = 4000;
/** An agent that cannot report its turns is given this many times the patience to reply. */
const silentPatiences = 10;

/** How a recipient has looked to one request, and since when. */
interface Sighting {
  readonly state: string;
  readonly since: number;
  /** What has been dealt with in this state. */
  readonly done: Set<string>;
}

/**
 * Watches the recipients of this agent's open requests, for what they cannot report themselves: that they have died,
 * gone offline, or are stuck. An agent with no open request costs the broker nothing.
 */
export class Lookout {
  readonly #member: Member;
  readonly #mailbox: Mailbox;
  readonly #awaited: Awaited;
  readonly #patienceMs: number;
  readonly #looked = new Signal();
  #sightings = new WeakMap<Pending, Sighting>();
  #hasCaughtUp = false;
  #loadedAt = 0;

  constructor(member: Member, mailbox: Mailbox, awaited: Awaited, closed: AbortSignal, patienceMs = 60_000) {
    this.#member = member;
    this.#mailbox = mailbox;
    this.#awaited = awaited;
    this.#patienceMs = patienceMs;
    if (member.identity.sendOnly) return;
    member.link.changed.on(() => {
      // Who was away while we were too may only be slower to reconnect.
      this.#sightings = new WeakMap();
      awaited.reload();
    });
    void this.#run(closed);
  }

  /** Resolves once the endings that came due while this agent was away have been sent. */
  async caughtUp(signal?: AbortSignal): Promise<void> {
    if (this.#member.identity.sendOnly) return;
    await this.#member.link.call(async () => {});
    const left = countdown(2 * graceMs);
    while (!this.#hasCaughtUp && (await this.#looked.next(left(), signal)));
  }

  async #run(closed: AbortSignal): Promise<void> {
    const { link, notices } = this.#member;
    const pause = new Signal();
    while (!closed.aborted) {
      if (!link.broker || (this.#awaited.open.length === 0 && !this.#awaited.isStale)) {
        await this.#awaited.changed.next(Infinity, closed);
        continue;
      }
      const looking = this.#look();
      notices.inBackground("watch its requests", looking);
      const [look] = await Promise.allSettled([looking]);
      this.#hasCaughtUp ||= look.status === "rejected" || !look.value;
      this.#looked.emit();
      await pause.next(lookEveryMs, closed);
    }
  }

  /** True if a recipient with a request in hand is away, and still has time to come back. */
  async #look(): Promise<boolean> {
    if (this.#awaited.isStale || performance.now() - this.#loadedAt > reloadEveryMs) {
      this.#loadedAt = performance.now();
      await this.#awaited.load();
    }
    const open = this.#awaited.open.filter(({ storedAt }) => storedAt < Infinity);
    const ids = [...new Set(open.map(({ request }) => request.to.id))];
    if (ids.length === 0) return false;
    const found = await this.#member.link.call((broker) => presences(broker, ids.map(idKey)));
    const online = new Map(found.map((presence) => [presence?.id, presence]));
    let isInDoubt = false;
    for (const pending of open) {
      const { to, takenBy } = pending.request;
      await this.#review(pending, online.get(to.id));
      const isAway = takenBy !== undefined && takenBy !== elsewhere && takenBy !== online.get(to.id)?.run;
      isInDoubt ||= isAway && !this.#sightings.get(pending)?.done.has("gone");
    }
    return isInDoubt;
  }

  async #review(pending: Pending, presence: Presence | undefined): Promise<void> {
    const { link } = this.#member;
    const { takenBy, dueAt, to } = pending.request;
    const hasRestarted = takenBy !== undefined && takenBy !== presence?.run;
    const condition = hasRestarted ? undefined : [presence?.status, presence?.since, presence?.obstacle];
    const sighting = this.#sight(pending, JSON.stringify([takenBy, presence?.run, condition]));
    const forMs = performance.now() - sighting.since;
    const once = async (what: string, deal: (broker: Broker) => Promise<void>): Promise<void> => {
      if (sighting.done.has(what)) return;
      if (await this.#isStillOpen(pending)) await link.call(deal);
      sighting.done.add(what);
    };

    const isInHand = takenBy !== undefined && takenBy !== elsewhere;
    if (!isInHand && dueAt <= link.clock.earliest) {
      return once("due", (broker) => this.#end(broker, pending, "failed", "did not answer before the request expired"));
    }
    if (isOccasional(to.host) && !pending.onOffline) return;
    if (!presence) {
      if (forMs >= graceMs && (isInHand || !pending.toldOffline))
        await once("gone", (broker) => this.#gone(broker, pending));
      return;
    }
    pending.toldOffline = false;
    if (hasRestarted) {
      // A new process takes the request again if the old one died before acknowledging it.
      if (forMs >= graceMs) await once("gone", (broker) => this.#gone(broker, pending, presence.run));
    } else if (presence.status === "waiting") {
      if (forMs < this.#patienceMs) return;
      await once("dialog", (broker) => this.#tell(broker, pending, "dialog", "is waiting for its person, at a dialog"));
    } else if (presence.status === "idle" && !(takenBy && presence.reportsTurns) && forMs >= this.#patienceMs) {
      const isOverdue = forMs >= silentPatiences * this.#patienceMs && !pending.onOffline;
      await once(isOverdue ? "overdue" : "idle", (broker) => this.#idle(broker, pending, presence, isOverdue));
    }
  }

  #sight(pending: Pending, state: string): Sighting {
    const before = this.#sightings.get(pending);
    if (before?.state === state) return before;
    // The recipient may have taken the request meanwhile.
    if (before) this.#awaited.isStale = true;
    const sighting = { state, since: performance.now(), done: new Set<string>() };
    this.#sightings.set(pending, sighting);
    return sighting;
  }

  /** Reads the record once more, and lets in a reply that is on its way. */
  async #isStillOpen(pending: Pending): Promise<boolean> {
    const { id } = pending.request;
    const record = await this.#member.link.call((broker) => openRequests.find(broker, keyOf(pending.request)));
    await this.#mailbox.catchUp();
    if (record) pending.request = record;
    else this.#awaited.close(id);
    return this.#awaited.get(id) === pending;
  }

  /** `run` is the recipient's present process, if it has one. */
  async #gone(broker: Broker, pending: Pending, run?: string): Promise<void> {
    const { takenBy, to } = pending.request;
    const [now] = await presences(broker, [idKey(to.id)]);
    if (now && (!run || now.run === takenBy)) return;
    if (takenBy !== elsewhere && !isOccasional(to.host) && (await this.#hasIt(broker, pending))) {
      return this.#end(broker, pending, "failed", "died or lost its connection with the request in hand");
    }
    pending.toldOffline = true;
    if (pending.onOffline) pending.onOffline();
    else if (takenBy === elsewhere) await this.#tell(broker, pending, "offline", "is offline or out of reach");
    else await this.#tell(broker, pending, "offline", "went offline before it had the message");
  }

  async #idle(broker: Broker, pending: Pending, { obstacle }: Presence, isOverdue: boolean): Promise<void> {
    if (!(await this.#hasIt(broker, pending))) {
      if (obstacle !== undefined && obstacle === pending.request.obstacle) return;
      const why = obstacle ?? "its person stopped its last turn, or that failed, and it waits for their next prompt";
      await this.#tell(broker, pending, "blocked", `has not been handed the message: ${why}`);
    } else if (!isOverdue) {
      const isNews = obstacle !== undefined && obstacle !== pending.request.obstacle;
      if (isNews) await this.#tell(broker, pending, "blocked", `has the message, but ${obstacle}`);
    } else {
      await this.#end(broker, pending, "no-answer", "has the message, but has not replied and cannot report its turns");
    }
  }

  /** An agent that was killed before it noted that it took a request may still have logged the receipt. */
  async #hasIt(broker: Broker, { request }: Pending): Promise<boolean> {
    if (request.takenBy) return true;
    const [delivery] = await readDeliveries(
      broker,
      [{ id: request.id, expiresAt: request.dueAt, to: { ...request.to, type: "agent" } }],
      this.#member.link.clock.earliest,
    );
    return delivery?.deliveredTo.includes(request.to.id) ?? false;
  }

  #end(broker: Broker, { request }: Pending, ending: "failed" | "no-answer", fate: string): Promise<void> {
    return endUnanswered(broker, this.#member.link, request, ending, `${quote(request.to.name)} ${fate}`);
  }

  #tell(broker: Broker, { request }: Pending, subject: string, news: string): Promise<void> {
    const { id, from, to, expiresAt } = request;
    const content = `${quote(to.name)} ${news}. Your request ${id} stays open, and its ending will wake you.`;
    const notice = { ...about(request), id: derivedId(subject, id), to: from, content };
    return sendNoticeOnce(broker, this.#member.link, notice, expiresAt);
  }
}
