import { isDeepStrictEqual } from "node:util";
import { BridgeError } from "@bridge-harness/system";
import type { Link } from "../connection/link.ts";
import { randomId } from "../protocol/ids.ts";
import { Signal } from "../signal.ts";
import type { Notices } from "./notices.ts";
import { encodePresence, idKey, nameKey, type Presence, type Status } from "./presence.ts";

export type Holder = Pick<Presence, "id" | "name" | "host">;
export type Condition = Omit<Presence, keyof Holder | "run" | "hopLimit" | "understands">;

/** Shorter than any broker takes to give up on a holder. */
const trustClaimMs = 1500;
const lifeEveryMs = 60_000;
export const noRouteReason = "it only gets mail when it reads";

/** Keeps this agent's presence up to date, and knows how lately the broker agreed that the id is ours. */
export class Announcer {
  readonly changed: Signal = new Signal();
  readonly run: string = randomId();
  readonly understands: readonly string[];
  readonly #link: Link;
  readonly #notices: Notices;
  #holder: Holder | undefined;
  #condition: Condition = { status: "idle", obstacle: noRouteReason, held: 0, asking: [], since: Date.now() };
  /** As its host last reported it. An open dialog outranks that. */
  #hostStatus: Status = "idle";
  #verifiedAt = 0;
  #verifying: Promise<unknown> | undefined;

  constructor(link: Link, notices: Notices, understands: readonly string[]) {
    this.#link = link;
    this.#notices = notices;
    this.understands = understands;
  }

  get condition(): Condition {
    return this.#condition;
  }

  /** Whether mail may be handed over without first checking that the id was not lost while frozen or asleep. */
  get verified(): boolean {
    return this.#link.broker !== undefined && Math.abs(Date.now() - this.#verifiedAt) < trustClaimMs;
  }

  /** The note for a claim on this id or name. */
  note({ id, name, host }: Holder, condition: Condition = this.#condition): string {
    const { run, understands } = this;
    return encodePresence({ id, name, host, run, understands, hopLimit: this.#link.limits.hops, ...condition });
  }

  /** From now on it announces on these claims, which were asked for at `claimedAt`. Until then it announces nothing. */
  speakFor(holder: Holder, claimedAt: number): void {
    this.#holder = holder;
    this.#verifiedAt = claimedAt;
  }

  /** Resolves once others see the change, or the broker has failed to take it. A reconnect announces it again. */
  async update(wanted: Partial<Condition>): Promise<void> {
    this.#hostStatus = wanted.status ?? this.#hostStatus;
    const { dialogs } = { ...this.#condition, ...wanted };
    const change: Partial<Condition> = { ...wanted, status: dialogs ? "waiting" : this.#hostStatus };
    const fields = Object.keys(change) as (keyof Condition)[];
    if (fields.every((field) => isDeepStrictEqual(change[field], this.#condition[field]))) return;
    const isNewStatus = change.status !== this.#condition.status;
    this.#condition = { ...this.#condition, ...change, ...(isNewStatus && { since: this.#link.clock.shared }) };
    this.changed.emit();
    // During an outage there is no need: the next connection's claims carry the latest condition.
    if (!this.#link.broker && this.#link.problem) return;
    const announcing = this.announce();
    this.#notices.inBackground("report its status", announcing);
    await Promise.allSettled([announcing]);
  }

  /** The running turn has taken a step. A short turn announces nothing. */
  showLife(): void {
    const { status, since = 0, activeAt = 0 } = this.#condition;
    const now = this.#link.clock.shared;
    if (status === "busy" && now - Math.max(since, activeAt) > lifeEveryMs) void this.update({ activeAt: now });
  }

  announce(): Promise<void> {
    return this.#link.call(async (broker) => {
      if (!this.#holder) return;
      const asked = Date.now();
      const note = this.note(this.#holder);
      const keys = [idKey(this.#holder.id), nameKey(this.#holder.name)];
      const won = await Promise.all(keys.map((key) => broker.claims.claim(key, note)));
      if (won.includes(false)) throw new BridgeError("BROKER_UNREACHABLE", "the broker took this agent for dead.");
      this.#verifiedAt = asked;
    });
  }

  /** Makes `verified` true. Calls that overlap share one question to the broker, unless we were frozen since. */
  async verify(): Promise<void> {
    if (this.#verifying) await this.#verifying;
    if (this.verified) return;
    const asking = this.announce();
    this.#verifying = Promise.allSettled([asking]);
    await asking;
  }
}
