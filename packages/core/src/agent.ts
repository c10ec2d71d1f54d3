import { setTimeout as sleep } from "node:timers/promises";
import { Bridge, type BridgeOptions } from "./bridge.ts";
import { closedError } from "./connection/link.ts";
import { BridgeError } from "./errors.ts";
import { sweep, upkeepMs } from "./housekeeping/sweep.ts";
import { Identity, type IdentityOptions } from "./identity/identity.ts";
import { presenceLeaseMs, type Status } from "./identity/presence.ts";
import type { Profile } from "./identity/profiles.ts";
import { membersOf } from "./identity/rooms.ts";
import type { RosterEntry } from "./identity/roster.ts";
import { type Batch, Mailbox } from "./mail/mailbox.ts";
import { Outbox, type SendOptions, type Sent } from "./mail/outbox.ts";
import type { Message } from "./protocol/envelope.ts";
import { projectName, roomName } from "./protocol/names.ts";
import { type Asked, type AskOptions, Questions } from "./requests/ask.ts";
import { FileClaims, type ReserveOptions } from "./reservations/file-claims.ts";
import type { Reservation } from "./reservations/reservations.ts";
import { Signal } from "./signal.ts";
import { quote } from "./text.ts";
import { WakeGate } from "./wake/gate.ts";
import { listen } from "./wake/listener.ts";
import { WakePolicy } from "./wake/policy.ts";
import type { WakeRoute, Waker } from "./wake/route.ts";

export interface AgentOptions extends BridgeOptions, IdentityOptions {
  /** How the peer frame names the tool to answer with. */
  readonly sendTool?: string;
  /** The id of the person who is told when the loop limit holds this agent's mail. */
  readonly overseer?: string;
}

export interface ReadOptions {
  /** How long to wait if there is no mail yet. Default 0. */
  readonly waitMs?: number;
  readonly signal?: AbortSignal;
}

/** An agent's view of itself. Until `ready` resolves, the id and the name are only what it asked for. */
export interface Self extends Omit<Profile, "seenAt"> {
  readonly status: Status;
  readonly unread: number;
  readonly wakeable: boolean;
  readonly reason?: string;
  /** How many of its messages the loop limit holds back. */
  readonly held: number;
}

const closePatienceMs = 3000;

/** A member of the bridge. The constructor returns at once and connects in the background; {@link join} waits. */
export class Agent extends Bridge {
  readonly #identity: Identity;
  readonly #mailbox: Mailbox;
  readonly #outbox: Outbox;
  readonly #gate: WakeGate;
  readonly #questions: Questions;
  readonly #files: FileClaims;
  readonly #upkeep: NodeJS.Timeout;
  #stopWakes: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  constructor(options: AgentOptions) {
    super(options);
    const { link } = this;
    const identity = new Identity(link, options);
    link.onConnect((broker) => sweep(broker, link.limits));
    this.#identity = identity;
    this.#outbox = new Outbox(link, identity);
    this.#files = new FileClaims(link, identity);
    this.#mailbox = new Mailbox(link, identity, options.sendTool ?? "the bridge's send tool", {
      arrived: (envelope) => this.#questions.arrived(envelope),
      delivered: (messages) => {
        this.#outbox.heard(messages);
        // Without a wake route nothing reports a human prompt, and the count would never start again.
        if (this.#gate.attached) this.#gate.hops.heard(messages);
      },
    });
    this.#questions = new Questions(link, identity, this.#mailbox, this.#outbox);
    this.#gate = new WakeGate(link, identity, this.#mailbox, options.overseer);
    this.#upkeep = setInterval(() => this.#keepUp(), upkeepMs(link.limits)).unref();
    link.start();
  }

  get self(): Self {
    const { id, name, host, project, rooms, cwd, role } = this.#identity.profile;
    const { status, obstacle, held } = this.#identity.condition;
    const reason = this.link.broker ? obstacle : (this.link.problem?.message ?? "it is not connected yet");
    const { unread } = this.#mailbox;
    return { id, name, host, project, rooms, cwd, role, status, unread, wakeable: !reason, reason, held };
  }

  /** Calls `listener` when `self` or `connection` may have changed, or there is a new notice. */
  override onChange(listener: () => void): () => void {
    const stops = [this.link, this.#identity, this.#mailbox].map(({ changed }) => changed.on(listener));
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** What the agent should be told, each thing once: that its id was taken, say. */
  takeNotices(): string[] {
    const notices = [...this.#identity.notices];
    this.#identity.notices.clear();
    return notices;
  }

  /** Resolves once the broker has the message. `to` is an agent's name, `id:ID`, `room:NAME` or `*`. */
  send(to: string, content: string, { replyTo, wake, data, project }: SendOptions = {}): Promise<Sent> {
    return this.#outbox.send(to, content, {
      replyTo,
      wake,
      data,
      project,
      kind: "message",
      hops: this.#gate.hops.next,
    });
  }

  /** Answers the sender directly, and carries on the message's hop count even if its turn is over. */
  reply(message: Message, content: string, options: Omit<SendOptions, "replyTo"> = {}): Promise<Sent> {
    const hops = Math.max(this.#gate.hops.next, message.hops > this.limits.hops ? 1 : message.hops + 1);
    this.#outbox.know(message);
    return this.#outbox.send(`id:${message.from.id}`, content, {
      ...options,
      kind: "message",
      hops,
      replyTo: message.id,
    });
  }

  /** Takes and acknowledges the unread mail. */
  async read(options: ReadOptions = {}): Promise<readonly Message[]> {
    const batch = await this.take({ ...options, characters: Infinity });
    await batch?.confirm();
    return batch?.messages ?? [];
  }

  /** Holds as much unread mail as a model is handed at once, for the caller to confirm once it has been. */
  async take(options: ReadOptions & { readonly characters?: number } = {}): Promise<Batch | undefined> {
    const { waitMs = 0, signal, characters = this.limits.handOverCharacters } = options;
    const deadline = performance.now() + waitMs;
    await this.#mailbox.catchUp();
    while (!signal?.aborted) {
      const batch = this.#mailbox.hold(this.#mailbox.available(), { fit: characters });
      const left = deadline - performance.now();
      if (batch || left <= 0) return batch;
      await this.#mailbox.changed.next(left, signal);
      if (this.link.closed) throw closedError();
      if (!this.#identity.confirmed) await this.#identity.announce();
    }
    return undefined;
  }

  /**
   * Calls `handler` with each message in turn, and acknowledges it when that has returned. If it throws, the message
   * is tried again with backoff. Pause and the loop limit apply. Returns the function that stops listening.
   */
  listen(handler: (message: Message) => unknown): () => void {
    this.#stopWakes = listen(this.#gate, handler);
    return this.#stopWakes;
  }

  /** Lets mail wake a host. Batching, retry, framing, pause and the loop limit are taken care of. */
  wakeWith(route: WakeRoute): Waker {
    const waker = new WakePolicy(this.#gate, route);
    this.#stopWakes = () => waker.stop();
    return waker;
  }

  /** Sends a question to one agent and waits for the answer, which it acknowledges. */
  async ask(to: string, content: string, options: AskOptions = {}): Promise<Asked & { readonly answer?: Message }> {
    const { batch, ...asked } = await this.#questions.ask(to, content, { ...options, hops: this.#gate.hops.next });
    await batch?.confirm();
    return { ...asked, answer: batch?.messages[0] };
  }

  /**
   * Like `ask`, but the caller confirms the answer once it has been shown. The batch ends with the answer, after its
   * sender's earlier mail; with `alone`, that mail stays unread.
   */
  takeAnswer(
    to: string,
    content: string,
    { alone, ...options }: AskOptions & { readonly alone?: boolean } = {},
  ): Promise<Asked & { readonly batch?: Batch }> {
    const characters = alone ? undefined : this.limits.handOverCharacters;
    return this.#questions.ask(to, content, { ...options, hops: this.#gate.hops.next, characters });
  }

  /** The id keeps working, and so does the old name until another agent takes it. */
  async setName(name: string): Promise<void> {
    await this.#identity.rename(name);
  }

  /** Resolves with the room's name as it is spelled from then on. */
  async joinRoom(typed: string): Promise<string> {
    const room = roomName(typed);
    await this.#identity.edit(({ rooms }) => ({ rooms: [...new Set([...rooms, room])] }));
    return room;
  }

  async leaveRoom(typed: string): Promise<void> {
    const room = roomName(typed);
    await this.ready();
    const { rooms } = this.self;
    if (!rooms.includes(room)) {
      throw new BridgeError(
        "UNKNOWN_ROOM",
        `you are not in ${quote(room)}. Your rooms: ${rooms.join(", ") || "none"}.`,
      );
    }
    await this.#identity.edit((profile) => ({ rooms: profile.rooms.filter((other) => other !== room) }));
  }

  /** The members of a room of this agent's project, offline ones included. */
  async whoIsIn(typed: string): Promise<RosterEntry[]> {
    const room = roomName(typed);
    const ids = new Set(await this.link.call((broker) => membersOf(broker, this.self.project, room)));
    return (await this.agents({ all: true })).filter(({ id }) => ids.has(id));
  }

  /** Moves this agent, with its rooms, to another project. */
  async useProject(typed: string): Promise<void> {
    const project = projectName(typed);
    await this.#identity.edit(() => ({ project }));
  }

  /** Reserves all of these paths and globs, or none: an overlap is an error that names the holder. */
  reserve(paths: readonly string[], options: ReserveOptions = {}): Promise<Reservation[]> {
    return this.#files.reserve(paths, options);
  }

  /** Ends this agent's reservations that overlap `paths`, or all of them. Resolves with those that ended. */
  release(paths?: readonly string[]): Promise<Reservation[]> {
    return this.#files.release(paths);
  }

  /** Another agent's reservation that covers this file, if there is one. */
  reservationOn(file: string): Promise<Reservation | undefined> {
    return this.#files.heldByOthers(file);
  }

  /** Goes offline. Its name, rooms and mail wait for it. */
  override close(): Promise<void> {
    this.#closing ??= this.#leave();
    return this.#closing;
  }

  async #leave(): Promise<void> {
    clearInterval(this.#upkeep);
    this.#stopWakes?.();
    if (!this.#identity.sendOnly) {
      const saved = new Signal();
      void Promise.allSettled([
        this.#mailbox.settled(),
        this.link.broker && this.#identity.touch({ leaving: true }),
      ]).then(() => saved.emit());
      await saved.next(closePatienceMs);
    }
    await this.link.close();
    this.#mailbox.changed.emit();
    if (!this.#identity.sendOnly) await sleep(presenceLeaseMs + 1);
  }

  #keepUp(): void {
    if (!this.link.broker || this.#identity.sendOnly) return;
    this.#mailbox.dropExpired();
    this.#mailbox.changed.emit();
    const done = this.#identity.touch().then(() => this.link.call((broker) => sweep(broker, this.limits)));
    this.#identity.inBackground("expire old mail", done);
  }
}

/** Joins the bridge. Once this resolves, the agent can be addressed. */
export async function join(options: AgentOptions): Promise<Agent> {
  const agent = new Agent(options);
  try {
    await agent.ready();
    return agent;
  } catch (error) {
    await agent.close();
    throw error;
  }
}
