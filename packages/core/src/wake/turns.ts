import { countdown, messageOf, printable } from "@bridge-harness/system";
import pLimit from "p-limit";
import type { InterruptOutcome, Status } from "../identity/presence.ts";
import type { WakeGate } from "../mail/gate.ts";
import { goOnPart } from "../mail/going-on.ts";
import { sendNotice } from "../mail/notice.ts";
import { entryId } from "../protocol/ids.ts";
import { withoutSecrets } from "../protocol/secret-text.ts";
import type { Requests } from "../requests/requests.ts";
import { Signal } from "../signal.ts";
import { timeDialogs } from "./dialog-time.ts";
import { stopPatienceMs } from "./interrupt.ts";
import type { Recovery } from "./recovery.ts";
import type { TurnEnd, WakeRoute, Waker } from "./route.ts";

/** A host that has been idle this long will not report the end of its last turn. */
const unreportedMs = 10_000;

/** Follows a host's turns, so that the requests that they serve end with them. */
export class Turns {
  /** While true, no wake may start another turn. */
  interrupting = false;
  /** Its last turn was stopped so as to go on later. That ended no request, and no task. */
  suspended = false;
  readonly #gate: WakeGate;
  readonly #requests: Requests;
  readonly #route: WakeRoute;
  readonly #recovery: Recovery;
  readonly #oneAtATime = pLimit(1);
  readonly #statusChanged = new Signal();
  readonly #stops: (() => void)[];
  #status: Status = "idle";
  #unreported: NodeJS.Timeout | undefined;

  /** `onInterrupt` is called when an interrupt is over, with whether it stopped a turn. */
  constructor(
    gate: WakeGate,
    requests: Requests,
    route: WakeRoute,
    recovery: Recovery,
    onInterrupt: (stopped: boolean) => void,
  ) {
    const { presence } = gate.member;
    this.#gate = gate;
    this.#requests = requests;
    this.#route = route;
    this.#recovery = recovery;
    this.#stops = [
      timeDialogs(gate.member),
      gate.entered.on(() => this.#watchForEnd()),
      gate.mailbox.orders.on((order) => {
        if (order.kind !== "interrupt" || order.run !== presence.run) return;
        void this.#oneAtATime(async () => {
          const outcome = await this.#interrupt(order.id);
          onInterrupt(outcome.wasRunning && !outcome.problem);
          await presence.update({ interrupts: [...(presence.condition.interrupts?.slice(-3) ?? []), outcome] });
        });
      }),
    ];
    void presence.update({ reportsTurns: route.reportsTurns, interruptible: route.interrupt && true });
    // The route before this one may have left a turn open.
    this.#watchForEnd();
  }

  get status(): Status {
    return this.#status;
  }

  set status(status: Status) {
    if (status === "idle") this.#gate.lineage.endTurn();
    if (status === this.#status) return;
    this.#status = status;
    this.#recovery.isIdle = status === "idle";
    this.#statusChanged.emit();
    this.#watchForEnd();
  }

  prompted(): void {
    this.#gate.lineage.reset();
    void this.#gate.publishCause();
    this.#requests.inHand.prompted();
    this.#recovery.prompted();
    this.#watchForEnd();
  }

  /** Resolves with whether it stopped a turn, which its host may or may not have reported. */
  suspend(): Promise<boolean> {
    return this.#oneAtATime(async () => {
      if (this.#status === "idle" || !(this.#route.suspend ?? this.#route.interrupt)) return false;
      this.suspended = true;
      this.#route.suspend?.(true);
      return !this.#route.suspend && !(await this.#interrupt("suspend")).problem;
    });
  }

  /** Wakes a host whose turn was suspended, and tells its model `why` that was. */
  resume(why: string): Promise<void> {
    return this.#oneAtATime(async () => {
      if (!this.suspended) return;
      const { link, identity } = this.#gate.member;
      if (this.#route.suspend) this.#route.suspend(false);
      else if (this.#status === "idle") {
        const content = `${why} Go on with that work from where it stopped.`;
        const notice = { id: entryId(), to: identity.profile, content, wake: true, parts: { [goOnPart]: true } };
        await link.call((broker) => sendNotice(broker, link, notice));
        await this.#gate.mailbox.catchUp();
      }
      this.suspended = false;
    });
  }

  ended(end: TurnEnd): void {
    if (this.suspended && this.interrupting) return;
    this.suspended = false;
    const words = end.words && this.#scrubbed(end.words);
    const cause = end.failure === undefined ? undefined : presentable(this.#scrubbed(end.failure));
    clearTimeout(this.#unreported);
    if (cause) this.#requests.inHand.turnFailed(cause, this.#recovery.failed(cause, end.limit));
    else if (end.shortfall) this.#requests.inHand.turnFailed(presentable(this.#scrubbed(end.shortfall)));
    else if (!this.interrupting) this.#requests.inHand.turnEnded(words);
    this.#gate.lineage.endTurn();
    if (!cause && !this.interrupting)
      this.#gate.turnOver.emit({ answer: this.#route.answersInTurn ? words : undefined });
    if (!cause) this.#recovery.succeeded();
  }

  limited(limit: Parameters<Waker["limited"]>[0]): void {
    if (limit) this.#recovery.limited(presentable(this.#scrubbed(limit.cause)), limit);
    else this.#recovery.answered();
  }

  interrupted(): void {
    if (this.suspended) return;
    this.#requests.inHand.failAll("was interrupted by its person");
    this.#recovery.interrupted();
    this.#gate.turnOver.emit({ interrupted: true });
  }

  stop(): void {
    clearTimeout(this.#unreported);
    for (const stop of this.#stops.splice(0)) stop();
    void this.#gate.member.presence.update({ reportsTurns: undefined, interruptible: undefined });
  }

  /** Nobody chose to send what a turn leaves behind, so it must not carry a key into history. */
  #scrubbed(text: string): string {
    return withoutSecrets(text, this.#gate.member.secrets?.() ?? process.env);
  }

  #watchForEnd(): void {
    clearTimeout(this.#unreported);
    if (this.#stops.length === 0 || this.#status !== "idle" || this.suspended || !this.#route.reportsTurns) return;
    this.#unreported = setTimeout(() => this.#requests.inHand.turnWentUnreported(), unreportedMs).unref();
  }

  async #interrupt(id: string): Promise<InterruptOutcome> {
    const isIdle = (): boolean => this.#status === "idle";
    if (isIdle()) return { id, wasRunning: false };
    const left = countdown(stopPatienceMs);
    let problem: string | undefined;
    this.interrupting = true;
    try {
      await this.#route.interrupt?.();
      while (!isIdle() && (await this.#statusChanged.next(left())));
      if (!isIdle()) problem = "its turn is still running";
    } catch (error) {
      problem = presentable(this.#scrubbed(messageOf(error)));
    } finally {
      this.interrupting = false;
    }
    return { id, wasRunning: true, problem };
  }
}

/** A provider's error, fit for a roster and for other agents: short, and on one line. */
function presentable(error: string): string {
  const text = error.replace(/\s+/g, " ").trim();
  return printable(text.length > 400 ? `${text.slice(0, 400).replace(/\p{Cs}$/u, "")}…` : text) || "no cause was given";
}
