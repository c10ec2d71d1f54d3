import { BridgeError, countdown } from "@bridge-harness/system";
import type { Attachable } from "../attachments/sources.ts";
import type { Broker } from "../broker.ts";
import type { Member } from "../identity/member.ts";
import { idKey, presenceOf, type Wait } from "../identity/presence.ts";
import type { Batch, Batches } from "../mail/batch.ts";
import { fitting } from "../mail/frame.ts";
import type { Checkout, Mailbox } from "../mail/mailbox.ts";
import { bridgeId } from "../mail/notice.ts";
import type { Sent } from "../mail/outbox.ts";
import type { Route } from "../mail/routes.ts";
import { speakerOf } from "../protocol/contexts.ts";
import { toEntry } from "../protocol/entries.ts";
import { derivedId } from "../protocol/ids.ts";
import { type Message, provisionalMs } from "../protocol/message.ts";
import { parseAddress } from "../protocol/names.ts";
import { Signal } from "../signal.ts";
import type { Requests } from "./requests.ts";

export interface AskOptions {
  /** Default: two minutes. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
  /** The id of the request that the question is about. That stays open. */
  readonly replyTo?: string;
  readonly data?: unknown;
  readonly attach?: readonly Attachable[];
  /** A usage limit or a passing fault does not fail the question: it is answered after that. */
  readonly patient?: boolean;
}

/** `failed` ends the question. After the others it stays open, and an answer that comes later is ordinary mail. */
export type AskOutcome = "answered" | "failed" | "offline" | "timeout" | "deadlock" | "cancelled";

export interface Asked extends Sent {
  readonly outcome: AskOutcome;
  /** After a timeout: why the recipient could not be woken, if it could not. */
  readonly obstacle?: string;
  /** After `failed`: why no answer is coming. */
  readonly failure?: string;
}

interface Question extends Wait {
  /** The answer is handed over after its sender's earlier mail, as far as one frame of this size has room. */
  readonly characters: number | undefined;
  /** The mail that was here before the question. A reconnect makes it arrive again. */
  readonly earlier: ReadonlySet<string>;
  batch?: Batch;
  /** Provisional messages, checked out while a reply may follow. If none does, the last is the answer. */
  candidate?: { readonly messages: readonly Message[]; readonly checkout: Checkout; readonly timer: NodeJS.Timeout };
  /** Why the wait is over without a batch. */
  outcome?: "deadlock" | "offline";
}

/** One agent's wait, as another sees it. */
interface Step {
  readonly waiter: string;
  readonly question: string;
}

export const defaultTimeoutMs = 120_000;
export const askingRoom = (): BridgeError =>
  new BridgeError("INVALID_INPUT", "ask one agent, or a list of them; use send for a room.");
export const askingSelf = (): BridgeError => new BridgeError("INVALID_INPUT", "an agent cannot ask itself.");

const checkEveryMs = 1000;
/** An agent that has its answer needs a moment to withdraw its wait, so a ring counts only if it is seen twice. */
const recheckRingMs = 120;

/** The questions that an agent is waiting on. */
export class Questions {
  readonly #member: Member;
  readonly #batches: Batches;
  readonly #mailbox: Mailbox;
  readonly #requests: Requests;
  readonly #open = new Set<Question>();
  readonly #changed = new Signal();

  constructor(member: Member, mailbox: Mailbox, batches: Batches, requests: Requests) {
    this.#member = member;
    this.#batches = batches;
    this.#mailbox = mailbox;
    this.#requests = requests;
    mailbox.arrived.on((message) => this.#arrived(message));
    mailbox.orders.on((order) => {
      for (const open of this.#open)
        if (order.kind === "release" && order.question === open.question) this.#end(open, "deadlock");
    });
    member.link.changed.on(() => this.#changed.emit());
  }

  /** Checks an answer out before a wake or a `read` can take it. */
  #arrived(message: Message): void {
    const open = [...this.#open].find((each) => !each.batch && !each.earlier.has(message.id) && answers(message, each));
    if (open && message.provisional) this.#holdBack(open, message);
    else if (open) this.#answer(open, message);
  }

  #holdBack(open: Question, message: Message): void {
    clearTimeout(open.candidate?.timer);
    const messages = [...(open.candidate?.messages.filter(({ id }) => id !== message.id) ?? []), message];
    const timer = setTimeout(() => this.#answer(open, message), provisionalMs);
    open.candidate = { messages, timer, checkout: this.#mailbox.checkOut(messages) };
  }

  #answer(open: Question, message: Message): void {
    clearTimeout(open.candidate?.timer);
    open.batch = this.#batches.checkOut(this.#leadingUpTo(message, open), {
      fit: Infinity,
      characters: open.characters,
    });
    this.#changed.emit();
  }

  #end(open: Question, outcome: Question["outcome"]): void {
    open.outcome ??= outcome;
    this.#changed.emit();
  }

  async ask(
    to: string,
    content: string,
    options: AskOptions & { readonly characters?: number },
  ): Promise<Asked & { readonly batch?: Batch }> {
    const { timeoutMs = defaultTimeoutMs, signal, replyTo, data, attach, characters, patient } = options;
    const timeLeft = countdown(timeoutMs);
    if (parseAddress(to).type === "room") throw askingRoom();
    // Mail that is already stored is not the answer.
    await this.#mailbox.catchUp();
    let open: Question | undefined;
    const prepare = (message: Message, { peers: [reader] }: Route): Message => {
      const { id, to } = message;
      if (to.type !== "agent" || to.id === this.#member.identity.profile.id) throw askingSelf();
      const earlier = new Set(Array.from(this.#mailbox.all(), (message) => message.id));
      open = { agent: (reader ?? to).id, question: id, characters, earlier };
      this.#open.add(open);
      this.#publish();
      return { ...message, patient };
    };
    try {
      const sent = await this.#requests.send(
        to,
        content,
        { replyTo, data, attach },
        { kind: "question", prepare, signal },
      );
      const ending = open && sent.recipients[0]?.online ? await this.#wait(open, timeLeft, signal) : undefined;
      if (signal?.aborted) open?.batch?.release();
      else if (open?.batch) return { ...sent, ...outcomeOf(open.batch), batch: open.batch };
      return { ...sent, outcome: "offline", ...ending, ...(signal?.aborted && { outcome: "cancelled" }) };
    } catch (error) {
      open?.batch?.release();
      throw error;
    } finally {
      const pending = open && this.#requests.awaited.get(open.question);
      if (pending) pending.onOffline = undefined;
      if (open) this.#open.delete(open);
      clearTimeout(open?.candidate?.timer);
      open?.candidate?.checkout.putBack();
      this.#publish();
    }
  }

  #leadingUpTo(answer: Message, { characters, candidate }: Question): Message[] {
    if (characters === undefined) return [answer];
    const within = candidate?.messages;
    const mail = [...this.#mailbox.available(within)].filter((message) => speakerOf(message) === speakerOf(answer));
    return fitting(mail, characters).at(-1) === answer ? mail : [answer];
  }

  #publish(): void {
    void this.#member.presence.update({ asking: [...this.#open].map(({ agent, question }) => ({ agent, question })) });
  }

  async #wait(
    open: Question,
    timeLeft: () => number,
    signal?: AbortSignal,
  ): Promise<Pick<Asked, "outcome" | "obstacle">> {
    // With our wait published first, the last agent to join a ring is sure to see it.
    await this.#member.presence.announce();
    const me = this.#member.identity.profile.id;
    const pending = this.#requests.awaited.get(open.question);
    if (pending) pending.onOffline = () => this.#end(open, "offline");
    for (let lastRing = ""; !open.batch && !open.outcome && !signal?.aborted; ) {
      const [presence, ring] = await this.#member.link.call((broker) =>
        Promise.all([presenceOf(broker, idKey(open.agent)), findRing(broker, me, open.agent, new Set())]),
      );
      if (ring && JSON.stringify(ring) === lastRing) {
        await this.#member.link.call((broker) => stopWaiting(broker, ring));
        break;
      }
      lastRing = JSON.stringify(ring);
      const left = timeLeft();
      if (left <= 0) return { outcome: "timeout", obstacle: presence?.obstacle };
      const until = performance.now() + Math.min(left, ring ? recheckRingMs : checkEveryMs);
      while (!open.batch && !open.outcome && (await this.#changed.next(until - performance.now(), signal))) {
        if (this.#member.link.closed) break;
      }
    }
    return { outcome: open.outcome ?? "deadlock" };
  }
}

/** The question's ending, or the asked agent's reply. One that names nothing counts, unless turns are reported. */
function answers(message: Message, { agent, question }: Wait): boolean {
  const { kind, from, to, replyTo, ending } = message;
  if (replyTo) return replyTo === question && (from.id === agent || (from.id === bridgeId && ending !== undefined));
  return kind === "message" && from.id === agent && to.type === "agent" && message.answers?.length !== 0;
}

function outcomeOf({ messages }: Batch): Pick<Asked, "outcome" | "failure"> {
  const last = messages.at(-1);
  return last?.kind === "notice" ? { outcome: "failed", failure: last.content } : { outcome: "answered" };
}

/** The waits that lead from `waiter` back to `me`, if some do. */
async function findRing(broker: Broker, me: string, waiter: string, seen: Set<string>): Promise<Step[] | undefined> {
  if (waiter === me) return [];
  if (seen.has(waiter)) return undefined;
  seen.add(waiter);
  for (const { agent, question } of (await presenceOf(broker, idKey(waiter)))?.asking ?? []) {
    const rest = await findRing(broker, me, agent, seen);
    if (rest) return [{ waiter, question }, ...rest];
  }
  return undefined;
}

function stopWaiting(broker: Broker, ring: readonly Step[]): Promise<unknown> {
  return Promise.all(
    ring.map(({ waiter, question }) =>
      broker.mail.append(toEntry({ kind: "release", id: derivedId("release", question), question }), [waiter]),
    ),
  );
}
