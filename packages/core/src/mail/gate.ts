import { BridgeError } from "@bridge-harness/system";
import { Lineage } from "../brakes/lineage.ts";
import { LoopLimit, loopReason } from "../brakes/loop-limit.ts";
import { PauseWatch, pausedReason } from "../brakes/pause.ts";
import { noRouteReason } from "../identity/announcer.ts";
import type { Member } from "../identity/member.ts";
import type { Status } from "../identity/presence.ts";
import { contextOf } from "../protocol/contexts.ts";
import type { Message } from "../protocol/message.ts";
import { Signal } from "../signal.ts";
import { isGoOn } from "./going-on.ts";
import { announceLoop } from "./loop-notices.ts";
import type { Mailbox } from "./mailbox.ts";

/** A listener runs for every message, and so does a service, which nothing holds up. A host is woken only by those that ask for it. */
export type Reader = "listener" | "service" | "host";

/** How a host's turn ended. A turn that failed leaves its cause in the profile. */
export interface TurnOver {
  /** The closing words, where the host's final answer is its reply, as a worker's is. */
  readonly answer?: string;
  readonly interrupted?: boolean;
}

/** What stands between mail and anything that it would set going, model or program: pause and the loop limit. */
export class WakeGate {
  readonly member: Member;
  readonly mailbox: Mailbox;
  readonly lineage: Lineage;
  readonly loopLimit: LoopLimit;
  /** Fires when mail reaches the model or the program, which can be before it is confirmed. */
  readonly entered: Signal<[readonly Message[]]> = new Signal();
  readonly turnOver: Signal<[TurnOver]> = new Signal();
  /** A feature says whether the agent has work to go on with, once it has waited out its failed turn. */
  readonly unfinished: Signal<[boolean]> = new Signal();
  /** The model has lost its context. It fires with whether a turn goes on. */
  readonly contextLost: Signal<[boolean]> = new Signal();
  /** The host's final answer is its reply, as a worker's is. */
  answersInTurn = false;
  /** Present while a host is attached. */
  suspension: { suspend(): Promise<void>; resume(why: string): Promise<void> } | undefined;
  /** Each gives what a feature has yet to learn before it knows whether to hold wakes. None rejects. */
  readonly beforeWake: Set<() => Promise<unknown>> = new Set();
  readonly overseer: string | undefined;
  readonly #pause: PauseWatch;
  readonly #hasEntered = new WeakSet<Message>();
  #reader: Reader | undefined;
  #looping = false;
  /** Why mail may not set anything going just now, by whoever says so. */
  readonly #holds = new Map<string, string>();
  readonly #holdChanged: Signal<[]> = new Signal();
  #isIdle = true;
  /** The outside context that the host's present turn serves. */
  #context: string | undefined;

  constructor(member: Member, mailbox: Mailbox, overseer: string | undefined) {
    const { link, identity } = member;
    this.member = member;
    this.mailbox = mailbox;
    this.loopLimit = new LoopLimit(
      () => link.limits.hops,
      () => this.#pause.resumedAt,
    );
    this.lineage = new Lineage(this.loopLimit);
    this.#pause = new PauseWatch(link, () => identity.profile.id);
    this.overseer = overseer;
    mailbox.arrived.on((message) => this.loopLimit.arrived(message));
    mailbox.confirmed.on((messages) => this.enter(messages.filter((message) => !this.#hasEntered.has(message))));
  }

  get reader(): Reader | undefined {
    return this.#reader;
  }

  get paused(): boolean {
    return this.#reader !== "service" && (this.#pause.paused || this.#holds.size > 0);
  }

  /** Works as a pause of this agent's own does, until the same `holder` calls it with `undefined`. */
  holdWakes(reason: string | undefined, holder: string): void {
    if (reason === this.#holds.get(holder)) return;
    if (reason === undefined) this.#holds.delete(holder);
    else this.#holds.set(holder, reason);
    this.#holdChanged.emit();
  }

  /** Returns the function that detaches. */
  attach(reader: Reader, onChange: () => void, onResume?: () => void): () => void {
    if (this.#reader || this.member.identity.sendOnly) {
      const cause = this.#reader ? "already has a listener or a wake route" : "joined with sendOnly, and has no mail";
      throw new BridgeError("INVALID_INPUT", `this agent ${cause}.`);
    }
    this.#reader = reader;
    this.lineage.hasPrompts = reader === "host";
    const stops = [this.mailbox, this.#pause, this.member.link].map(({ changed }) => changed.on(onChange));
    stops.push(
      this.#holdChanged.on(onChange),
      this.#pause.resumed.on(() => {
        this.loopLimit.forgive(this.mailbox.all());
        onResume?.();
        onChange();
      }),
    );
    return () => {
      if (stops.length === 0) return;
      for (const stop of stops.splice(0)) stop();
      this.#reader = this.#context = this.suspension = undefined;
      this.answersInTurn = false;
      this.lineage.hasPrompts = false;
      this.lineage.reset();
      void this.member.presence.update({ status: "idle", obstacle: noRouteReason, cause: undefined });
    };
  }

  /** Whether the loop limit keeps this message from setting anything going. */
  holds(message: Message): boolean {
    return this.#reader !== "service" && this.#starts(message) && this.loopLimit.holds(message);
  }

  /** The mail that may be handed over now. A host's turn serves one outside context, and the others wait for its end. */
  *available(): Generator<Message> {
    let served = this.#isIdle ? undefined : this.#context;
    for (const message of this.mailbox.available()) {
      const context = this.#reader === "host" ? contextOf(message) : undefined;
      if (context) served ??= this.#nextContext() ?? context;
      if (!context || context === served) yield message;
    }
  }

  #nextContext(): string | undefined {
    for (const message of this.mailbox.available()) {
      if (contextOf(message) && message.wake && !this.holds(message)) return contextOf(message);
    }
    return undefined;
  }

  /** These messages have reached the model or the program. Again, if an earlier try at them failed. */
  enter(messages: readonly Message[]): void {
    if (messages.length === 0) return;
    // Without a reader nothing reports a human prompt, and a count would never start again.
    if (this.#reader) {
      const causes = this.#causesAmong(messages);
      this.lineage.heard(causes);
      this.loopLimit.count(causes.filter((message) => !this.#hasEntered.has(message)));
    } else if (this.member.identity.profile.origin) {
      // An outside peer's prompts are out of sight, so what it sends carries on from the mail that it last read.
      const causes = this.#causesAmong(messages);
      if (causes.length > 0) this.lineage.endTurn();
      this.lineage.heard(causes);
    }
    for (const message of messages) this.#hasEntered.add(message);
    // A host may confirm its mail just before it says that it is busy.
    if (this.#isIdle) this.#context = undefined;
    this.#context ??= messages.map(contextOf).find(Boolean);
    if (this.#reader === "host") void this.publishCause();
    this.entered.emit(messages);
  }

  /** Lets a command that speaks for this agent, as one in its shell does, carry on its count. Never rejects. */
  publishCause(): Promise<void> {
    const { cause } = this.lineage;
    return this.member.presence.update({ cause: cause.chain === undefined ? undefined : cause });
  }

  /** Await before a hand-over: afterwards the id is known to be ours, and `paused` is up to date. */
  async check(): Promise<void> {
    if (!this.member.presence.verified) await this.member.presence.verify();
    await this.#pause.refreshing;
    for (const learn of this.beforeWake) await learn();
  }

  /** Puts the status on the roster, with the first reason why mail would not get through. */
  report(status: Status, hostObstacle: string | undefined): void {
    if (status === "idle" && !this.#isIdle) this.#context = undefined;
    this.#isIdle = status === "idle";
    const held = this.loopLimit.mayHold ? [...this.mailbox.all()].filter((message) => this.holds(message)) : [];
    const obstacle = [
      ...this.#holds.values(),
      this.paused && pausedReason,
      held.length > 0 && loopReason(this.member.link.limits.hops),
      hostObstacle,
      status === "waiting" && "it is waiting for its human",
    ].find((reason) => typeof reason === "string");
    const first = this.#looping ? undefined : held[0];
    this.#looping = this.loopLimit.mayHold = held.length > 0;
    void this.member.presence.update({ status, obstacle, held: held.length });
    if (first) announceLoop(this.member, first, this.overseer);
  }

  #starts({ wake }: Message): boolean {
    return wake || this.#reader === "listener";
  }

  /** Mail that only rides along with a wake has not caused the turn. An answer that `ask` or `read` fetched has. */
  #causesAmong(all: readonly Message[]): readonly Message[] {
    const messages = all.filter((message) => !isGoOn(message));
    const waking = messages.filter((message) => this.#starts(message) && !this.loopLimit.holds(message));
    if (waking.length > 0) return waking;
    return messages.filter((message) => this.#starts(message) || message.thread !== undefined);
  }
}
