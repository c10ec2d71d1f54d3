import { personHost } from "../identity/person.ts";
import { elsewhere, idKey, presenceOf } from "../identity/presence.ts";
import type { TurnOver, WakeGate } from "../mail/gate.ts";
import type { Cause, Message } from "../protocol/message.ts";
import type { Answer, Requests } from "../requests/requests.ts";

/** An agent's turns, as a feature that gives it work follows them. */
export interface Activity {
  /** What mail sets going: a `host`'s model, or a `program` such as a listener or a stand-in. Otherwise it `reads`. */
  readonly kind: "host" | "program" | "reads";
  /** Its turn's final answer ends its task, as a worker's does. */
  readonly answersInTurn: boolean;
  /** This process only speaks under the agent's id, as a command in its shell does. */
  readonly isCommand: boolean;
  /** It keeps what it takes and passes it on later, so that outlives this process. */
  readonly forwards: boolean;
  /** The id of its person, which differs for each home on each machine. */
  readonly home: string | undefined;
  readonly isIdle: boolean;
  /** It is in a turn, and not at a dialog. */
  readonly isBusy: boolean;
  /** It is idle, and mail would wake it now. */
  readonly isFree: boolean;
  /** Resolves once the agent has connected. */
  ready(): Promise<void>;
  /** Keeps mail from starting a turn, and gives this reason on the roster, until it is called with `undefined`. */
  holdWakes(reason: string | undefined): void;
  /** No mail starts a turn until the promise that `learn` gives has resolved. It must not reject. */
  beforeWake(learn: () => Promise<unknown>): void;
  /** Stops the running turn, where its host can. Its requests stay in hand, and its task its own. Hold wakes first. */
  suspendTurn(): Promise<void>;
  /** Has a suspended turn go on. `why` is a sentence that tells the model what had stopped it. */
  resumeTurn(why: string): Promise<void>;
  /** While it waits out a failed turn: whether it is to be woken afterwards, to go on. */
  hasUnfinishedWork(has: boolean): void;
  /** Says that its turn has taken a step, so that it is not taken for hung. */
  showLife(): void;
  /** Lets in all mail that was stored before the call, and gives the unread. */
  unread(): Promise<Message[]>;
  /** Whether it has yet to learn how a request ended that it made since this time of the bridge's. */
  waitsSince(time: number): boolean;
  /** The cause of what is sent now. */
  cause(): Promise<Cause>;
  /** The cause of work that is handed out now, in the thread `id`. The loop limit counts it as it does a request. */
  handOut(id: string): Promise<Cause>;
  /** Calls `listener` when any of this, or the profile, may have changed. */
  onChange(listener: () => void): void;
  /** Calls `listener` when mail reaches the model or the program. */
  onHeard(listener: (messages: readonly Message[]) => void): void;
  onTurnOver(listener: (end: TurnOver) => void): void;
  /** Calls `listener` when the model has lost its context, with whether its turn goes on. */
  onContextLost(listener: (inTurn: boolean) => void): void;
  /** Awaited before a reply is sent, or a stand-in ends a request. It resolves with whether the message was its own. */
  onAnswer(take: (message: string, answer: Answer) => Promise<boolean>): void;
}

export function activityOf(gate: WakeGate, requests: Requests, feature: string): Activity {
  const { member, mailbox, lineage } = gate;
  const { link, identity, presence } = member;

  /** A command that speaks for a running agent carries on that agent's count. */
  async function published(): Promise<Cause | undefined> {
    if (!identity.sendOnly || identity.profile.host === personHost) return undefined;
    return link.call(async (broker) => (await presenceOf(broker, idKey(identity.profile.id)))?.cause);
  }

  return {
    isCommand: identity.sendOnly,
    forwards: presence.run === elsewhere,
    get answersInTurn() {
      return gate.answersInTurn;
    },
    home: gate.overseer,
    get kind() {
      if (gate.reader === "host") return "host";
      return gate.reader || identity.profile.origin ? "program" : "reads";
    },
    get isIdle() {
      return presence.condition.status === "idle";
    },
    get isBusy() {
      return presence.condition.status === "busy";
    },
    get isFree() {
      return link.broker !== undefined && presence.condition.status === "idle" && !presence.condition.obstacle;
    },
    ready: () => link.call(async () => {}),
    holdWakes: (reason) => gate.holdWakes(reason, feature),
    beforeWake: (learn) => void gate.beforeWake.add(learn),
    suspendTurn: async () => gate.suspension?.suspend(),
    resumeTurn: async (why) => gate.suspension?.resume(why),
    hasUnfinishedWork: (has) => gate.unfinished.emit(has),
    showLife: () => presence.showLife(),
    async unread() {
      await mailbox.catchUp();
      return [...mailbox.all()];
    },
    waitsSince: (time) => requests.awaited.waitsSince(time + Date.now() - link.clock.shared),
    cause: async () => (await published()) ?? lineage.cause,
    async handOut(id) {
      const cause = (await published()) ?? lineage.next(id);
      lineage.sent({ id, kind: "message", job: cause.job, expectsReply: true });
      return cause;
    },
    onChange(listener) {
      for (const { changed } of [link, presence, identity, mailbox]) changed.on(listener);
      requests.awaited.ended.on(listener);
    },
    onHeard: (listener) => void gate.entered.on(listener),
    onTurnOver: (listener) => void gate.turnOver.on(listener),
    onContextLost: (listener) => void gate.contextLost.on(listener),
    onAnswer: (take) => void requests.answering.add(take),
  };
}
