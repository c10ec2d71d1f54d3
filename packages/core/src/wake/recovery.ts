import { noteDelay } from "../history/delays.ts";
import { describeWait, type Failure, isWaitedOut, needsPerson } from "../identity/failure.ts";
import { personHost } from "../identity/person.ts";
import type { WakeGate } from "../mail/gate.ts";
import { goOnPart, outlastsFailure } from "../mail/going-on.ts";
import { sendNotice } from "../mail/notice.ts";
import { derivedId } from "../protocol/ids.ts";
import { isRequest } from "../protocol/message.ts";
import { judgeFailure } from "./next-try.ts";
import type { UsageLimit } from "./route.ts";

/** Timers stand still while a laptop sleeps, so a long wait looks at the clock this often. */
const lookEveryMs = 30_000;
const afterOutageMs = 3000;

/**
 * Gets an agent back to work after a failed turn. The failure is in its profile, so the wait outlasts this process.
 * While a usage limit or a passing fault is waited out no mail wakes it, and at the end a notice tells it to go on.
 */
export class Recovery {
  readonly #gate: WakeGate;
  readonly #onChange: () => void;
  readonly #stops: (() => void)[];
  /** What the profile is about to say. */
  #saving: { readonly failure: Failure | undefined } | undefined;
  /** The failure of the last turn that ended, also once it is being tried again. */
  #last: Failure | undefined;
  /** The wait that the running turn cut short. It goes on if that was no turn of the model's, but a local command. */
  #cutShort: Failure | undefined;
  /** What set the present turn going. */
  #turn: { isGiven?: boolean; isPrompted?: boolean } = {};
  #isIdle = true;
  #isRetrying = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(gate: WakeGate, onChange: () => void) {
    this.#gate = gate;
    this.#onChange = onChange;
    this.#stops = [
      gate.member.identity.changed.on(() => this.#review()),
      gate.entered.on((messages) => {
        // Any other request ends with the failure, and its sender decides what comes next.
        this.#turn.isGiven ||= messages.some((each) => each.wake && (!isRequest(each) || outlastsFailure(each)));
      }),
      gate.mailbox.arrived.on(({ from, origin, wake }) => {
        // A fault may have passed at any moment, so the person's word is worth a try. A limit has not.
        if (wake && from.host === personHost && !origin && this.#failure?.kind === "passing") this.hurry();
      }),
      gate.unfinished.on((unfinished) => {
        const failure = this.#failure;
        if (failure && isWaitedOut(failure) && unfinished !== Boolean(failure.unfinished))
          this.#save({ ...failure, unfinished });
      }),
    ];
    queueMicrotask(() => this.#review());
  }

  /** Why no mail wakes the agent now. */
  get obstacle(): string | undefined {
    return isWaitedOut(this.#failure) ? `it is ${describeWait(this.#failure)}` : undefined;
  }

  get #failure(): Failure | undefined {
    return (this.#saving ?? this.#gate.member.identity.profile).failure;
  }

  set isIdle(isIdle: boolean) {
    if (isIdle === this.#isIdle) return;
    this.#isIdle = isIdle;
    const cutShort = this.#cutShort;
    this.#cutShort = !isIdle && isWaitedOut(this.#failure) ? this.#failure : undefined;
    this.#last = this.#cutShort ?? this.#last;
    if (cutShort ?? this.#cutShort) this.#save(cutShort);
  }

  prompted(): void {
    this.#turn.isPrompted = true;
  }

  /** Returns whether the failure is waited out. */
  failed(cause: string, limit: UsageLimit | undefined): boolean {
    const { isGiven, isPrompted } = this.#turn;
    const unfinished = (isGiven && !isPrompted) || this.#cutShort?.unfinished;
    this.#endTurn();
    this.#last = { ...this.#judge(cause, limit), unfinished };
    this.#save(this.#last);
    return isWaitedOut(this.#last);
  }

  /** Outside a turn it adds to the limit that ended the last one, and says nothing once that is over. */
  limited(cause: string, limit: UsageLimit): void {
    const known = this.#failure?.kind === "limit" ? this.#failure : undefined;
    if (this.#isIdle && !known) return;
    this.#last = { ...this.#judge(cause, limit), unfinished: known?.unfinished };
    this.#save(this.#last);
  }

  /** The host's own wait inside a turn is over. */
  answered(): void {
    if (!this.#isIdle) this.hurry({ unfinished: false });
  }

  /** A turn has ended well. */
  succeeded(): void {
    this.#endTurn();
    this.#last = undefined;
    if (this.#failure) this.#save(undefined);
  }

  /** The person stopped the turn, so nothing of it goes on. */
  interrupted(): void {
    this.#endTurn();
    this.hurry({ unfinished: false });
  }

  /** Ends the wait now. */
  hurry(change?: Pick<Failure, "unfinished">): void {
    const failure = this.#failure;
    if (failure && isWaitedOut(failure)) void this.#retry({ ...failure, ...change });
  }

  stop(): void {
    clearTimeout(this.#timer);
    for (const stop of this.#stops.splice(0)) stop();
  }

  #endTurn(): void {
    this.#turn = {};
    this.#cutShort = undefined;
  }

  #judge(cause: string, limit: UsageLimit | undefined): Failure {
    const now = this.#gate.member.link.clock.shared;
    const onSharedClock = limit && { ...limit, until: limit.until && limit.until + now - Date.now() };
    return judgeFailure(cause, onSharedClock, now, this.#last ?? this.#failure);
  }

  #save(failure: Failure | undefined): void {
    const { identity, notices } = this.#gate.member;
    this.#noteWaits(this.#failure, failure);
    const saving = { failure };
    this.#saving = saving;
    const saved = identity
      .edit(() => saving)
      .then(() => {
        if (this.#saving === saving) this.#saving = undefined;
      });
    notices.inBackground("note how its turn ended", saved);
    this.#review();
  }

  /** For the report of how the time was spent. */
  #noteWaits(...change: [before: Failure | undefined, after: Failure | undefined]): void {
    const { link, identity, notices } = this.#gate.member;
    const [ended, begun] = change.map((failure) => (isWaitedOut(failure) ? failure : undefined));
    const note = ({ at, cause }: Failure, until?: number): void => {
      const noting = noteDelay(link, { kind: "limit", agent: identity.profile, since: at, until, cause });
      notices.inBackground("note its wait", noting);
    };
    if (ended?.at === begun?.at) return;
    if (ended) note(ended, link.clock.shared);
    if (begun) note(begun);
  }

  #review(): void {
    clearTimeout(this.#timer);
    if (this.#stops.length === 0) return;
    const failure = this.#failure;
    if (failure?.retryAt !== undefined && isWaitedOut(failure) && !this.#isRetrying) {
      const leftMs = failure.retryAt - this.#gate.member.link.clock.shared;
      if (leftMs <= 0) void this.#retry(failure);
      else this.#timer = setTimeout(() => this.#review(), Math.min(leftMs, lookEveryMs)).unref();
    }
    this.#onChange();
  }

  /** The notice is stored before the wait ends, so a crash between the two loses nothing, and other mail goes with it. */
  async #retry(failure: Failure): Promise<void> {
    const { mailbox, member } = this.#gate;
    const { link, identity, notices } = member;
    this.#isRetrying = true;
    try {
      // A worker is handed the same mail again.
      if (failure.unfinished && this.#isIdle && !this.#gate.answersInTurn) {
        const what = failure.kind === "limit" ? "a usage limit" : "a fault of the model's provider";
        const content = `Your last turn was cut short by ${what}. Go on with that work from where it stopped.`;
        const id = derivedId("go-on", identity.profile.id, `${failure.at}`);
        const notice = { id, to: identity.profile, content, wake: true, parts: { [goOnPart]: true } };
        await link.call((broker) => sendNotice(broker, link, notice));
        await mailbox.catchUp();
      }
      this.#isRetrying = false;
      if (this.#failure?.at !== failure.at) return this.#review();
      this.#last = failure;
      member.presence.showLife();
      // What the person has been told of stays in their sight until a turn succeeds.
      this.#save(needsPerson(failure) ? { ...failure, kind: undefined } : undefined);
    } catch (error) {
      this.#isRetrying = false;
      notices.inBackground("go on after its failed turn", Promise.reject(error));
      if (this.#stops.length > 0) this.#timer = setTimeout(() => this.#review(), afterOutageMs).unref();
    }
  }
}
