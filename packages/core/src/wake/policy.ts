import { Backoff, messageOf } from "@bridge-harness/system";
import { personHost } from "../identity/person.ts";
import type { Status } from "../identity/presence.ts";
import type { Batch, Batches } from "../mail/batch.ts";
import type { WakeGate } from "../mail/gate.ts";
import { outlastsFailure } from "../mail/going-on.ts";
import { outsiderOf } from "../protocol/contexts.ts";
import { isRequest, type Message } from "../protocol/message.ts";
import type { Requests } from "../requests/requests.ts";
import type { Stragglers } from "../requests/stragglers.ts";
import { briefAgain } from "./brief-again.ts";
import { Recovery } from "./recovery.ts";
import type { TurnEnd, UsageLimit, WakeRoute, Waker } from "./route.ts";
import { Turns } from "./turns.ts";

/** How long a lone message waits for a second one. Every wake pays this, so it is short. */
const loneGapMs = 2;
/** A burst has ended after this long with no mail, or at the latest after `longestBurstMs`. */
const burstGapMs = 10;
const longestBurstMs = 100;
/** The same two for mail that asks to be gathered, such as the results of tasks. */
const gatherGapMs = 300;
const longestGatherMs = 1500;
/** A host whose receipts are broken may be running a turn for each attempt, so the attempts are few. */
const mostUnconfirmed = 4;

const answerInTurn =
  "Your final answer is sent to the sender of the last one, or if that answers you, to whoever asked you.";

/** Decides when a host is woken: at most one wake outstanding, one for a burst, and none that a person has ruled out. */
export class WakePolicy implements Waker {
  readonly #gate: WakeGate;
  readonly #batches: Batches;
  readonly #turns: Turns;
  readonly #recovery: Recovery;
  readonly #stragglers: Stragglers;
  readonly #route: WakeRoute;
  readonly #backoff = new Backoff(500, 30_000);
  readonly #detach: (() => void)[];
  /** Mail that waits for the person's next prompt, or rides with newer mail. */
  readonly #muted = new Set<string>();
  /** Batches that were put back, and whose receipt may still come. */
  #overdue: Batch[] = [];
  #outstanding: Batch | "rung" | undefined;
  /** The outstanding batch, once it is in a turn that may still drop it. */
  #shown: Batch | undefined;
  #obstacle: string | undefined;
  #failure: string | undefined;
  #retryAt = 0;
  #burstAt: number | undefined;
  #waking = false;
  #stopped = false;
  #wakeTimer: NodeJS.Timeout | undefined;
  #receiptTimer: NodeJS.Timeout | undefined;

  constructor(gate: WakeGate, batches: Batches, requests: Requests, route: WakeRoute) {
    this.#gate = gate;
    this.#batches = batches;
    this.#route = route;
    this.#stragglers = requests.stragglers;
    this.#detach = [
      gate.attach(
        "host",
        () => this.#review(),
        () => {
          this.#recovery.hurry();
          this.#startAfresh();
        },
      ),
      requests.stragglers.changed.on(() => this.#review()),
      gate.mailbox.confirmed.on(() => {
        // A model may answer a doorbell with the read tool.
        if (this.#outstanding === "rung") this.#settle();
        this.#clearFailures();
      }),
    ];
    gate.answersInTurn = route.answersInTurn === true;
    this.#recovery = new Recovery(gate, () => this.#review());
    this.#turns = new Turns(gate, requests, route, this.#recovery, (stopped) =>
      stopped ? this.#stoppedByOrder() : this.#review(),
    );
    gate.suspension = {
      suspend: async () => ((await this.#turns.suspend()) ? this.interrupted() : this.#review()),
      resume: (why) => this.#turns.resume(why),
    };
    // An adapter states its status and obstacle right after attaching.
    queueMicrotask(() => this.#review());
  }

  status(status: Status): void {
    this.#turns.status = status;
    this.#review();
  }

  obstacle(reason: string | undefined): void {
    if (reason !== this.#obstacle) this.#retryAt = 0;
    this.#obstacle = reason;
    this.#review();
  }

  confirm(text: string): boolean {
    const batches = [this.#outstanding, ...this.#overdue].filter((batch) => typeof batch === "object");
    const confirmed = batches.filter(({ id }) => text.includes(id));
    for (const batch of confirmed) this.#gate.member.notices.inBackground("acknowledge mail", batch.confirm());
    return confirmed.length > 0;
  }

  shown(text: string): boolean {
    const batch = this.#outstanding;
    if (typeof batch !== "object" || !text.includes(batch.id)) return false;
    this.#shown = batch;
    this.#gate.enter(batch.messages);
    return true;
  }

  turnEnded(end: TurnEnd): boolean {
    const shown = this.#shown === this.#outstanding ? this.#shown : undefined;
    if (shown && end.failure === undefined) this.confirm(shown.id);
    else if (shown) {
      // Waking the host again would only repeat the failure.
      for (const { id } of shown.messages) this.#muted.add(id);
      this.#putBack();
    }
    this.#turns.ended(end);
    const served = this.#route.answersInTurn && this.#recovery.obstacle ? shown?.messages.at(-1) : undefined;
    if (!served || (isRequest(served) && !outlastsFailure(served))) return false;
    this.#muted.delete(served.id);
    return true;
  }

  contextLost({ inTurn = false }: { readonly inTurn?: boolean } = {}): void {
    if (!this.#stopped) this.#gate.member.notices.inBackground("get its briefing", briefAgain(this.#gate, inTurn));
  }

  limited(limit?: UsageLimit & { readonly cause: string }): void {
    this.#turns.limited(limit);
  }

  async take({ all = false }: { readonly all?: boolean } = {}): Promise<Batch | undefined> {
    this.#gate.member.presence.showLife();
    await this.#gate.mailbox.catchUp();
    await this.#gate.check();
    if (this.#outstanding === "rung") this.#settle();
    const batch = this.#outstanding || !(all || this.#wantsWake()) ? undefined : this.#checkOut();
    this.#review();
    return batch;
  }

  prompted(): void {
    this.#turns.prompted();
    this.#startAfresh();
  }

  interrupted({ newer = 0 }: { readonly newer?: number } = {}): void {
    this.#turns.interrupted();
    // Such a host has no person whose next prompt would bring the rest of its mail.
    if (!this.#route.answersInTurn && !this.#turns.suspended) this.#mute(newer);
    this.#putBack();
    this.status("idle");
  }

  stop(): void {
    this.#stopped = true;
    for (const detach of this.#detach) detach();
    this.#turns.stop();
    this.#recovery.stop();
    clearTimeout(this.#wakeTimer);
    this.#putBack();
  }

  /** A person who writes "STOP" and then interrupts wants it read. Only what the stopped turn was shown stays back. */
  #stoppedByOrder(): void {
    this.interrupted();
    const shown = new Set(this.#shown?.messages.map(({ id }) => id));
    for (const { id, from, origin } of this.#gate.mailbox.all()) {
      if (from.host === personHost && !origin && !shown.has(id)) this.#muted.delete(id);
    }
    this.#review();
  }

  #startAfresh(): void {
    this.#gate.loopLimit.forgive(this.#gate.mailbox.all());
    this.#muted.clear();
    this.#clearFailures();
    this.#review();
  }

  #clearFailures(): void {
    this.#backoff.reset();
    this.#retryAt = 0;
    this.#failure = undefined;
  }

  #mute(newer = 0): void {
    this.#muted.clear();
    for (const { id } of [...this.#gate.mailbox.all()].slice(0, -newer || undefined)) this.#muted.add(id);
  }

  #wantsWake(): boolean {
    if (this.#gate.paused || this.#turns.interrupting || this.#recovery.obstacle) return false;
    for (const message of this.#gate.available()) if (this.#wakes(message)) return true;
    return false;
  }

  #wakes(message: Message): boolean {
    return (
      message.wake && !this.#muted.has(message.id) && !this.#gate.holds(message) && !this.#stragglers.delays(message)
    );
  }

  #gathers(): boolean {
    for (const message of this.#gate.available()) if (this.#wakes(message) && !message.gather) return false;
    return true;
  }

  /** Quiet mail goes along only within one conversation: a colleague's turn holds none of the person's. */
  #throughFirstWake(): Message[] {
    const passed: Message[] = [];
    for (const message of this.#gate.available()) {
      passed.push(message);
      if (this.#wakes(message)) break;
    }
    const last = passed.at(-1);
    return passed.filter((message) => last && outsiderOf(message) === outsiderOf(last));
  }

  #mayWake(): boolean {
    const hostReady = this.#turns.status === "idle" || (this.#turns.status === "busy" && this.#route.midTurn === true);
    return hostReady && !this.#stopped && !this.#outstanding && !this.#obstacle && this.#wantsWake();
  }

  /** Brings presence and the timers in line with the state. Called after every change. */
  #review(): void {
    if (this.#stopped) return;
    this.#gate.report(this.#turns.status, this.#recovery.obstacle ?? this.#obstacle ?? this.#failure);
    if (this.#outstanding && this.#turns.status === "idle" && !this.#waking) {
      this.#receiptTimer ??= setTimeout(() => this.#missed(), this.#route.receiptMs ?? 5000);
    } else {
      clearTimeout(this.#receiptTimer);
      this.#receiptTimer = undefined;
    }
    clearTimeout(this.#wakeTimer);
    if (this.#waking || !this.#gate.member.link.broker || !this.#mayWake()) {
      this.#burstAt = undefined;
      return;
    }
    const now = performance.now();
    if (this.#burstAt === undefined) {
      this.#burstAt = now;
      // Done during the wait, so that the wake's own check has nothing left to ask.
      if (this.#retryAt <= now) this.#gate.member.notices.inBackground("check its id", this.#gate.check());
    }
    const gathers = this.#gathers();
    const gapMs = gathers ? gatherGapMs : this.#gate.mailbox.unread > 1 ? burstGapMs : loneGapMs;
    const burstMs = Math.min(gapMs, this.#burstAt + (gathers ? longestGatherMs : longestBurstMs) - now);
    this.#wakeTimer = setTimeout(() => void this.#wake(), Math.max(burstMs, this.#retryAt - now, 0));
  }

  async #wake(): Promise<void> {
    const route = this.#route;
    let attempt: Batch | "rung" | undefined;
    this.#waking = true;
    try {
      await this.#gate.check();
      if (!this.#mayWake()) return;
      if ("ring" in route) {
        this.#outstanding = attempt = "rung";
        await route.ring();
      } else {
        attempt = this.#checkOut();
        if (attempt && route.answersInTurn) this.shown(attempt.id);
        if (attempt) await route.deliver(attempt);
      }
    } catch (error) {
      // The host may have come for the mail by another path meanwhile, and then nothing is left to fail.
      const matters = this.#outstanding ? this.#outstanding === attempt : this.#wantsWake();
      if (matters) this.#backOff(`waking it failed: ${messageOf(error)}`);
    } finally {
      this.#waking = false;
      this.#review();
    }
  }

  #checkOut(): Batch | undefined {
    const { link } = this.#gate.member;
    const taken = this.#route.answersInTurn
      ? this.#batches.checkOut(this.#throughFirstWake(), { fit: 2 * link.limits.messageBytes, advice: answerInTurn })
      : this.#batches.checkOut(this.#gate.available(), { fit: link.limits.handOverCharacters });
    if (!taken) return undefined;
    const batch: Batch = {
      ...taken,
      confirm: () => {
        // A late receipt can cover all that a newer attempt holds.
        const current = this.#outstanding;
        if (typeof current === "object" && current.messages.every((message) => taken.messages.includes(message))) {
          this.#settle();
        }
        const acknowledged = taken.confirm();
        this.#review();
        return acknowledged;
      },
      release: () => {
        if (this.#outstanding === batch) this.#settle();
        taken.release();
      },
    };
    this.#outstanding = batch;
    return batch;
  }

  #settle(): void {
    this.#outstanding = undefined;
    clearTimeout(this.#receiptTimer);
    this.#receiptTimer = undefined;
  }

  #putBack(): void {
    const batch = this.#outstanding;
    this.#settle();
    if (typeof batch !== "object") return;
    this.#overdue = [batch, ...this.#overdue.slice(0, 7)];
    batch.release();
  }

  #missed(): void {
    if (this.#backoff.failures + 1 >= mostUnconfirmed) this.#mute();
    this.#backOff("its host did not take the last wake");
    this.#review();
  }

  #backOff(failure: string): void {
    this.#failure = failure;
    this.#retryAt = performance.now() + this.#backoff.next();
    this.#putBack();
  }
}
