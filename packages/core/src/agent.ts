import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError, countdown, quote } from "@bridge-harness/system";
import { Bridge, type BridgeOptions, type HistoryQuery } from "./bridge.ts";
import { closedError } from "./connection/link.ts";
import { answerDialog, dialogsOf } from "./dialogs/answering.ts";
import type { DialogAnswer, OpenDialog } from "./dialogs/dialog.ts";
import { type Dialogs, OwnDialogs } from "./dialogs/own-dialogs.ts";
import { type Feature, startFeature } from "./features/feature.ts";
import type { HistoryPage } from "./history/history.ts";
import { keepUp } from "./housekeeping/upkeep.ts";
import { Announcer } from "./identity/announcer.ts";
import { Identity, type IdentityOptions } from "./identity/identity.ts";
import { findSiblings } from "./identity/in-repository.ts";
import type { Member } from "./identity/member.ts";
import { Notices } from "./identity/notices.ts";
import { personHost } from "./identity/person.ts";
import { presenceLeaseMs, type Status } from "./identity/presence.ts";
import type { Profile } from "./identity/profiles.ts";
import { type RosterEntry, readRoster } from "./identity/roster.ts";
import { type Batch, Batches } from "./mail/batch.ts";
import { WakeGate } from "./mail/gate.ts";
import { Mailbox } from "./mail/mailbox.ts";
import { isFrom, tellAgent } from "./mail/notice.ts";
import { Outbox, type SendOptions, type Sent } from "./mail/outbox.ts";
import { findRoom } from "./mail/routes.ts";
import { sharedBody } from "./mail/shared-bodies.ts";
import type { Message } from "./protocol/message.ts";
import { projectName, roomName } from "./protocol/names.ts";
import { type Asked, type AskOptions, Questions } from "./requests/ask.ts";
import { type AskedOfOne, type AskedOfSeveral, Panel } from "./requests/ask-several.ts";
import { Requests } from "./requests/requests.ts";
import { OwnReservations, type ReserveOptions } from "./reservations/own-reservations.ts";
import type { Reservation } from "./reservations/reservations.ts";
import { Signal } from "./signal.ts";
import { listen } from "./wake/listener.ts";
import { WakePolicy } from "./wake/policy.ts";
import type { WakeRoute, Waker } from "./wake/route.ts";

export interface AgentOptions extends BridgeOptions, IdentityOptions {
  /** How the peer frame names the tool to answer with. */
  readonly sendTool?: string;
  /** The id of this agent's person: who `user` is, and who is told when the loop limit holds its mail. */
  readonly overseer?: string;
  readonly features?: readonly Feature[];
  /** The variables whose keys and tokens are taken out of closing words and failures. Default: the environment. */
  readonly secrets?: () => Readonly<Record<string, string | undefined>>;
  /** How long a recipient may be stuck before this agent is told. Default: a minute. */
  readonly patienceMs?: number;
}

export interface ReplyOptions extends Omit<SendOptions, "replyTo"> {
  /** The text is a turn's final answer, which a colleague gets only if the person shares those. */
  readonly ending?: "closing-words";
}

export interface ReadOptions {
  /** How long to wait if there is no mail yet. Default 0. */
  readonly waitMs?: number;
  /** Only this agent's mail, and the bridge's word that a request has ended. The rest stays unread. */
  readonly from?: string;
  readonly signal?: AbortSignal;
}

/** An agent's view of itself. Until `ready` resolves, the id and the name are only what it asked for. */
export interface Self extends Omit<Profile, "seenAt" | "running" | "choseProject" | "visits"> {
  readonly repository: string;
  readonly status: Status;
  /** When it came into that status. */
  readonly since?: number;
  readonly unread: number;
  readonly wakeable: boolean;
  readonly reason?: string;
  /** How many of its messages the loop limit holds back. */
  readonly held: number;
}

const closePatienceMs = 3000;

/** A member of the bridge. The constructor returns at once and connects in the background; {@link join} waits. */
export class Agent extends Bridge {
  /** For an adapter: its host's dialogs. */
  readonly dialogs: Dialogs;
  readonly #member: Member;
  readonly #mailbox: Mailbox;
  readonly #batches: Batches;
  readonly #outbox: Outbox;
  readonly #gate: WakeGate;
  readonly #requests: Requests;
  readonly #questions: Questions;
  readonly #panel: Panel;
  readonly #files: OwnReservations;
  readonly #features: ReadonlyMap<string, unknown>;
  readonly #closed = new AbortController();
  readonly #lastChores: () => Promise<unknown>;
  #stopWakes: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  constructor(options: AgentOptions) {
    super(options);
    const { link, attachments, proofs } = this;
    const { features = [], sendTool = "the bridge's send tool" } = options;
    const notices = new Notices(link);
    const presence = new Announcer(link, notices, [sharedBody, ...features.map(({ name }) => name)]);
    const identity = new Identity(link, presence, notices, options);
    const member = { link, identity, presence, notices, proofs, secrets: options.secrets };
    const mailbox = new Mailbox(member);
    const closed = this.#closed.signal;
    const gate = new WakeGate(member, mailbox, options.overseer);
    const outbox = new Outbox(gate, options.overseer, attachments);
    const requests = new Requests(gate, outbox, closed, options.patienceMs);
    this.#member = member;
    this.#mailbox = mailbox;
    this.dialogs = new OwnDialogs(member, mailbox);
    this.#outbox = outbox;
    this.#batches = new Batches(mailbox, member, sendTool);
    this.#files = new OwnReservations(member, (text) => tellAgent(member, text), closed);
    this.#questions = new Questions(member, mailbox, this.#batches, requests);
    const { stragglers } = requests;
    this.#panel = new Panel({
      member,
      outbox,
      attachments,
      stragglers,
      batches: this.#batches,
      questions: this.#questions,
    });
    this.#gate = gate;
    this.#requests = requests;
    this.#features = new Map(
      features.map((each) => [each.name, startFeature(each, { gate, requests, attachments, closed })]),
    );
    this.#lastChores = keepUp(member, mailbox, attachments, closed);
    attachments.diffMade.on((summary) => notices.add(summary));
    identity.followBranch(closed);
    link.start();
  }

  get self(): Self {
    const { id, name, host, project, rooms, cwd, repository = "", branch, role, duty, team, failure } = this.asker;
    const { status, since, obstacle, held } = this.#member.presence.condition;
    const reason = this.link.broker ? obstacle : (this.link.problem?.message ?? "it is not connected yet");
    const { unread } = this.#mailbox;
    return {
      id,
      name,
      host,
      project,
      rooms,
      cwd,
      repository,
      branch,
      role,
      duty,
      team,
      failure,
      status,
      since,
      unread,
      wakeable: !reason,
      reason,
      held,
    };
  }

  protected override get workingFolder(): string {
    return this.#member.identity.profile.cwd;
  }

  protected override get asker(): Profile {
    return this.#member.identity.profile;
  }

  /** For a worker, which must know whom a turn's final answer is for. */
  get awaited(): {
    waitsSince(time: number, known?: Message): boolean;
    comesOfRequest(message: Message): boolean;
  } {
    return this.#requests.awaited;
  }

  /** Calls `listener` when `self` or `connection` may have changed, or there is a new notice. */
  override onChange(listener: () => void): () => void {
    const { link, identity, presence, notices } = this.#member;
    const stops = [link, identity, presence, notices, this.#mailbox].map(({ changed }) => changed.on(listener));
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** What the agent should be told, each thing once: that its id was taken, say. */
  takeNotices(): string[] {
    return this.#member.notices.take();
  }

  /** What the `start` of one of its `features` returned. */
  feature<Api>(feature: Feature<Api>): Api {
    if (this.#features.has(feature.name)) return this.#features.get(feature.name) as Api;
    throw new BridgeError("INVALID_INPUT", `this agent joined without ${quote(feature.name)}. Add it to features.`);
  }

  /** Resolves once the broker has the message. `to` is an agent's name, `id:ID`, `user`, `role:NAME`, `branch:NAME`, `room:NAME`, `*`, `repo:NAME` or `repo:*`. */
  send(to: string, content: string, options: SendOptions = {}): Promise<Sent> {
    return this.#requests.send(to, content, options);
  }

  /** Answers the sender directly, and carries on the message's hop count even if its turn is over. */
  reply(message: Message, content: string, { ending, ...options }: ReplyOptions = {}): Promise<Sent> {
    const isPerson = this.#member.identity.profile.host === personHost;
    const cause = isPerson ? undefined : this.#gate.lineage.answering(message);
    this.#outbox.threads.know(message);
    return this.#requests.send(
      `id:${message.from.id}`,
      content,
      { ...options, replyTo: message.id },
      { cause, ending },
    );
  }

  override async message(id: string): Promise<Message> {
    return this.#batches.cut.get(id.trim().toLowerCase()) ?? super.message(id);
  }

  /** For an agent, `from` may also be `user` or `branch:NAME`. */
  override async history(query: HistoryQuery = {}): Promise<HistoryPage> {
    return super.history({ ...query, from: query.from && (await this.#outbox.senderAddress(query.from)) });
  }

  /** Takes and acknowledges the unread mail. */
  async read(options: ReadOptions = {}): Promise<readonly Message[]> {
    const batch = await this.take({ ...options, characters: Infinity });
    await batch?.confirm();
    return batch?.messages ?? [];
  }

  /** Checks out as much unread mail as a model is handed at once, for the caller to confirm once it has been. */
  async take(options: ReadOptions & { readonly characters?: number } = {}): Promise<Batch | undefined> {
    const { waitMs = 0, signal, characters = this.limits.handOverCharacters } = options;
    const timeLeft = countdown(waitMs);
    const senders = options.from === undefined ? undefined : await this.#outbox.idsOf(options.from);
    await this.#requests.lookout.caughtUp(signal);
    await this.#mailbox.catchUp();
    while (!signal?.aborted) {
      const available = this.#gate.available();
      const wanted = senders ? [...available].filter((message) => isFrom(message, senders)) : available;
      const batch = this.#batches.checkOut(wanted, { fit: characters });
      const left = timeLeft();
      if (batch || left <= 0) return batch;
      await this.#mailbox.changed.next(left, signal);
      if (this.link.closed) throw closedError();
      if (!this.#member.presence.verified) await this.#member.presence.announce();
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

  /** Like `listen`, for a program that runs no model: neither a pause nor the loop limit stops its mail. */
  serve(handler: (message: Message) => unknown): void {
    this.#stopWakes = listen(this.#gate, handler, "service");
  }

  /** Lets mail wake a host. Batching, retry, framing, pause and the loop limit are taken care of. */
  wakeWith(route: WakeRoute): Waker {
    const waker = new WakePolicy(this.#gate, this.#batches, this.#requests, route);
    this.#stopWakes = () => waker.stop();
    return waker;
  }

  /** Sends a question to one agent and waits for the answer, which it acknowledges. */
  ask(to: string, content: string, options?: AskOptions): Promise<Asked & { readonly answer?: Message }>;
  /** Sends a question to several agents at once, and waits for all their answers, which it acknowledges. */
  ask(to: readonly string[], content: string, options?: AskOptions): Promise<readonly AskedOfOne[]>;
  async ask(
    to: string | readonly string[],
    content: string,
    options: AskOptions = {},
  ): Promise<readonly AskedOfOne[] | (Asked & { readonly answer?: Message })> {
    if (typeof to !== "string") {
      const { batch, asked } = await this.takeAnswers(to, content, { ...options, alone: true });
      await batch?.confirm();
      return asked;
    }
    const { batch, ...asked } = await this.takeAnswer(to, content, { ...options, alone: true });
    await batch?.confirm();
    return { ...asked, answer: asked.outcome === "answered" ? batch?.messages[0] : undefined };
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
    return this.#questions.ask(to, content, { ...options, characters });
  }

  /** Like `takeAnswer`, for several agents. One batch holds all their answers. */
  takeAnswers(
    to: readonly string[],
    content: string,
    { alone, ...options }: AskOptions & { readonly alone?: boolean } = {},
  ): Promise<AskedOfSeveral> {
    return this.#panel.ask(to, content, { ...options, characters: alone ? undefined : this.limits.handOverCharacters });
  }

  /** What an agent's open dialogs ask, oldest first. */
  dialogsOf(agent: string): Promise<OpenDialog[]> {
    return dialogsOf(this.#member, agent);
  }

  /**
   * Answers the dialog whose need has this id, which only the person can. Resolves with it once its host has the answer.
   * Rejects with `NO_DIALOG` if another answer came first, and with `CANNOT_ANSWER` if it must be answered in its window.
   */
  async answerDialog(agent: string, id: string, answer: DialogAnswer): Promise<OpenDialog> {
    const answered = await answerDialog(this.#member, agent, id, answer);
    if (answered.mail) await this.send(`id:${answered.agent}`, answered.mail, { expectReply: false });
    return answered.dialog;
  }

  /** The id keeps working, and so does the old name until another agent takes it. */
  async setName(name: string): Promise<void> {
    await this.#member.identity.rename(name);
  }

  /** Resolves with the room's name as it is spelled from then on. */
  async joinRoom(typed: string): Promise<string> {
    const room = roomName(typed);
    await this.#member.identity.joinRoom(room);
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
    await this.#member.identity.edit((profile) => ({ rooms: profile.rooms.filter((other) => other !== room) }));
  }

  /** The members of a room of this agent's project or repository, offline ones included. */
  async whoIsIn(typed: string): Promise<RosterEntry[]> {
    const room = roomName(typed);
    const { seats } = await this.link.call((broker) => findRoom(broker, this.asker, room, this.self.project));
    return this.link.call((broker) => readRoster(broker, { ids: seats.map(({ id }) => id) }));
  }

  /** The agents that are online in other projects of this repository. Only `repo:` rooms are shared with them. */
  async siblings(): Promise<RosterEntry[]> {
    return this.#member.identity.checkout ? this.link.call((broker) => findSiblings(broker, this.asker)) : [];
  }

  /** Moves this agent, with its rooms, to another project. */
  async useProject(typed: string): Promise<void> {
    const project = projectName(typed);
    await this.#member.identity.edit(() => ({ project, choseProject: true, visits: undefined }));
  }

  /** Reserves all of these paths and globs, or none. An overlap in this worktree is an error that names the holder; one in a sibling worktree is in `conflicts`. */
  reserve(paths: readonly string[], options: ReserveOptions = {}): Promise<Reservation[]> {
    return this.#files.reserve(paths, options);
  }

  /** Ends this agent's reservations within `paths`, or all of them. Resolves with those that ended. */
  release(paths?: readonly string[]): Promise<Reservation[]> {
    return this.#files.release(paths);
  }

  /** Another agent's reservation that covers this file, if there is one. */
  reservationOn(file: string): Promise<Reservation | undefined> {
    return this.#files.reservedByOthers(file);
  }

  /** Goes offline. Its name, rooms and mail wait for it. */
  override close(): Promise<void> {
    this.#closing ??= this.#leave();
    return this.#closing;
  }

  async #leave(): Promise<void> {
    this.#closed.abort();
    this.#stopWakes?.();
    const saved = new Signal();
    const { inHand } = this.#requests;
    inHand.failAll("was stopped with the request in hand");
    // A temporary agent's last chore is to retire, after which nothing could be sent in its name.
    const chores = inHand.settled().then(this.#lastChores);
    void Promise.allSettled([this.#mailbox.settled(), chores]).then(() => saved.emit());
    await saved.next(closePatienceMs);
    await this.link.close();
    this.#mailbox.changed.emit();
    if (!this.#member.identity.sendOnly) await sleep(presenceLeaseMs + 1);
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
