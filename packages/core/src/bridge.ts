import { BridgeError, hasCode, quote } from "@bridge-harness/system";
import { type AttachmentOptions, Attachments } from "./attachments/attachments.ts";
import { Ledger } from "./attention/ledger.ts";
import type { Attention } from "./attention/need.ts";
import { Survey } from "./attention/survey.ts";
import { everyone, readSwitches, setPaused } from "./brakes/pause.ts";
import type { BrokerConnector, Guarantees, HistoryLimits } from "./broker.ts";
import { Link } from "./connection/link.ts";
import type { Feature } from "./features/feature.ts";
import { type FeatureRecords, recordsOf } from "./features/records.ts";
import {
  type Delivery,
  findMessage,
  type HistoryFilter,
  type HistoryPage,
  matches,
  type Reader,
  readDeliveries,
  readHistory,
} from "./history/history.ts";
import { applyRetention } from "./history/retention.ts";
import { termsOf } from "./history/search.ts";
import { Traffic } from "./history/traffic.ts";
import { type Forgotten, forget } from "./housekeeping/retire.ts";
import { readRepository } from "./identity/in-repository.ts";
import { type Profile, profiles } from "./identity/profiles.ts";
import { projectOf } from "./identity/project.ts";
import { findProject, type ProjectScope, repositoryOfProject } from "./identity/project-names.ts";
import { checkoutOf, repositoryOf } from "./identity/repository.ts";
import { type Asker, findPeer, type Peer, type RosterEntry, readRoster } from "./identity/roster.ts";
import type { Limits } from "./limits.ts";
import { consumeWhole } from "./mail/shared-bodies.ts";
import type { Schema } from "./protocol/codec.ts";
import { decodeEnvelope, isMessage } from "./protocol/envelope.ts";
import type { Message, Receipt } from "./protocol/message.ts";
import { agentAddress, isRepositoryRoom, roomName } from "./protocol/names.ts";
import { noProofs, type Proofs } from "./protocol/proofs.ts";
import { liveReservations, type Reservation, removeReservations } from "./reservations/reservations.ts";
import { interrupt } from "./wake/interrupt.ts";

export interface BridgeOptions extends AttachmentOptions {
  readonly broker: BrokerConnector;
  /** A function is called before each connection. If it throws, that is why there is none, and it is tried again. */
  readonly limits?: Partial<Limits> | (() => Partial<Limits>);
  /** Their needs are part of `attention`. */
  readonly features?: readonly Feature[];
  /** Without them, nothing counts as the person's own word. */
  readonly proofs?: Proofs;
}

/** All that are given must hold. */
export interface HistoryQuery {
  readonly room?: string;
  /** For a `repo:` room: any project of that repository, or its key. */
  readonly project?: string;
  /** The id of any message in it. */
  readonly thread?: string;
  /** An agent's name or `id:ID`. */
  readonly from?: string;
  /** Messages from or directly to each of these agents: two give their conversation. */
  readonly agents?: readonly string[];
  /** Words and "quoted phrases" that must all appear, in any letter case. `cafe` also finds `café`. */
  readonly search?: string;
  /** Only mail to or from this agent, and that of its project's and its repository's rooms. Pass `agent.self`. */
  readonly concerning?: Reader;
  /** Includes the messages of temporary agents, as `thread`, `from` and `agents` do. */
  readonly temporary?: boolean;
  /** The `next` of an earlier page. */
  readonly before?: string;
  /** Default 50. */
  readonly limit?: number;
}

export type Connection =
  | { readonly connected: true; readonly broker: string; readonly guarantees: Guarantees }
  | { readonly connected: false; readonly problem?: string };

/** The bridge as anyone may see and steer it, without being an agent. It connects on first use and stays connected. */
export class Bridge {
  readonly attachments: Attachments;
  readonly proofs: Proofs;
  protected readonly link: Link;
  readonly #traffic: Traffic;
  readonly #features: readonly Feature[];
  #survey: Survey | undefined;

  constructor({ broker, limits = {}, features = [], proofs = noProofs, ...options }: BridgeOptions) {
    this.proofs = proofs;
    this.#features = features;
    this.link = new Link(broker, limits);
    this.#traffic = new Traffic(this.link);
    this.attachments = new Attachments(this.link, options, () => this.workingFolder);
  }

  /** Where a relative path starts. */
  protected get workingFolder(): string {
    return process.cwd();
  }

  get limits(): Limits {
    return this.link.limits;
  }

  get connection(): Connection {
    const { broker, problem } = this.link;
    if (!broker) return { connected: false, problem: problem?.message };
    return { connected: true, broker: broker.description, guarantees: broker.guarantees };
  }

  get isClosed(): boolean {
    return this.link.closed;
  }

  /** Resolves once connected, or rejects with the cause. It goes on trying either way. */
  ready(): Promise<void> {
    return this.link.call(async () => {});
  }

  /** Calls `listener` when the connection comes or goes. Returns the function that stops that. */
  onChange(listener: () => void): () => void {
    return this.link.changed.on(listener);
  }

  /** Agents that have been offline for an hour are listed only with `all`. */
  agents({ all = false }: { readonly all?: boolean } = {}): Promise<RosterEntry[]> {
    return this.link.call((broker) => readRoster(broker, all ? {} : { now: this.link.clock.shared }));
  }

  /**
   * What needs the person who has this id, and what is going on without them. It takes no mail.
   * `alias` is an id that they also write under.
   */
  attention(person: string, alias?: string): Promise<Attention> {
    this.#survey ??= new Survey(this.link, this.#traffic, this.#features);
    return this.#survey.take(person, alias);
  }

  /** A feature's records, for an observer. */
  recordsOf<T extends object>(
    { name, recordVersion }: Pick<Feature, "name" | "recordVersion">,
    table: string,
    schema: Schema<T>,
  ): Omit<FeatureRecords<T>, "put"> {
    return recordsOf(this.link, `${name}/${table}`, schema, recordVersion);
  }

  /** For the notifier and the dashboard. */
  get ledger(): Ledger {
    return new Ledger(this.link);
  }

  /** The id of the agent that a name, or `id:ID`, stands for. Rejects with `UNKNOWN_RECIPIENT` if there is none. */
  idOf(agent: string): Promise<string> {
    return this.#knownId(agent);
  }

  /** Retires an offline agent now, and tells the senders of its unread mail. Rejects with `AGENT_ONLINE` otherwise. */
  async forget(agent: string): Promise<Forgotten> {
    const address = agentAddress(agent);
    const { id, name } = await this.link.call((broker) => findPeer(broker, address, this.#place));
    return this.link.call((broker) => forget(broker, this.link, id, name));
  }

  /** Holds the wakes of one agent, or of all. Mail is still stored, and can be read. */
  pause(agent?: string): Promise<void> {
    return this.#setPaused(agent, true);
  }

  /** Ends a pause, and lets through the mail that the loop limit holds. */
  resume(agent?: string): Promise<void> {
    return this.#setPaused(agent, false);
  }

  /**
   * Stops an agent's running turn, and its command, through the host's own route. Resolves once it has stopped, with
   * false if it was idle. Where there is no route, it rejects with `CANNOT_INTERRUPT`.
   */
  async interrupt(agent: string): Promise<boolean> {
    return interrupt(this.link, await this.#findOwn(agent, "CANNOT_INTERRUPT"));
  }

  pausedForAll(): Promise<boolean> {
    return this.link.call(async (broker) => (await readSwitches(broker))(everyone)?.paused ?? false);
  }

  async history(query: HistoryQuery = {}): Promise<HistoryPage> {
    const filter = await this.#filterFor(query);
    return this.link.call((broker) => readHistory(broker, filter, query.limit ?? 50, query.before));
  }

  /** How much history the bridge keeps for everyone. With `change`, sets it first: what is past it is deleted. */
  retention(change?: Partial<HistoryLimits>): Promise<HistoryLimits> {
    return this.link.call((broker) => applyRetention(broker, change));
  }

  /** Every later message that `history` would find. Resolves with the function that stops it. */
  async followHistory(query: HistoryQuery, listener: (message: Message) => void): Promise<() => void> {
    const filter = await this.#filterFor(query);
    return this.follow((event) => isMessage(event) && matches(event, filter) && listener(event));
  }

  async message(id: string): Promise<Message> {
    const page = await this.link.call((broker) => findMessage(broker, id.trim().toLowerCase() || "-"));
    if (page.messages[0]) return page.messages[0];
    const where = page.next ? `the last ${page.scanned} entries of history` : "history";
    throw new BridgeError("UNKNOWN_MESSAGE", `no message ${quote(id)} in ${where}.`);
  }

  /** What became of each message, in the same order. */
  deliveries(messages: readonly Message[]): Promise<Delivery[]> {
    return this.deliveriesOf(messages);
  }

  /** For a caller that has not kept the whole messages. */
  deliveriesOf(messages: readonly Pick<Message, "id" | "to" | "expiresAt">[]): Promise<Delivery[]> {
    return this.link.call((broker) => readDeliveries(broker, messages, this.link.clock.earliest));
  }

  /** The oldest message that an agent has not been handed, left where it is. */
  async oldestUnread(agent: string): Promise<Message | undefined> {
    const address = agentAddress(agent);
    const id = address.type === "id" ? address.id : await this.#knownId(agent);
    return this.link.call(async (broker) => {
      if ((await broker.mail.count([id]))[0] === 0) return undefined;
      for await (const entries of consumeWhole(broker, id, AbortSignal.timeout(2000))) {
        return entries.map(({ body }) => decodeEnvelope(body)).find(isMessage);
      }
      return undefined;
    });
  }

  /** Every later message and receipt, with no gap across a reconnect. Resolves with the function that stops it. */
  follow(listener: (event: Message | Receipt) => void): Promise<() => void> {
    return this.#traffic.add(listener);
  }

  /** The project that an agent which chose none would have in this folder. */
  async projectOf(folder: string, scope: ProjectScope = "worktree"): Promise<string> {
    const checkout = checkoutOf(folder);
    return checkout ? this.link.call((broker) => findProject(broker, checkout, scope)) : projectOf(folder);
  }

  /** The repository that an agent would be in, in this folder and with this choice of project. */
  async repositoryOf(folder: string, project?: string): Promise<string> {
    const isFollowed = project !== undefined && !checkoutOf(folder);
    const followed = isFollowed ? await this.link.call((broker) => repositoryOfProject(broker, project)) : undefined;
    return followed ?? repositoryOf(folder, project);
  }

  /** The live reservations of one project, or of all. */
  reservations(project?: string): Promise<Reservation[]> {
    return this.link.call((broker) => liveReservations(broker, this.link.clock, project));
  }

  /** Ends a reservation, whoever holds it. */
  revoke(reservation: Reservation): Promise<void> {
    return this.link.call((broker) => removeReservations(broker, [reservation]));
  }

  close(): Promise<void> {
    return this.link.close();
  }

  /** Who is asking, if that is an agent. */
  protected get asker(): Profile | undefined {
    return undefined;
  }

  /** An observer asks from its working folder. */
  get #place(): Asker {
    return this.asker ?? { project: projectOf(this.workingFolder), repository: repositoryOf(this.workingFolder) };
  }

  async #filterFor(query: HistoryQuery): Promise<HistoryFilter> {
    const { project, thread, from, agents = [], search = "", temporary, concerning } = query;
    const room = query.room === undefined ? undefined : roomName(query.room);
    const repository =
      project && room && isRepositoryRoom(room)
        ? await this.link.call((broker) => readRepository(broker, project, this.asker))
        : undefined;
    return {
      project: repository?.key ?? project,
      temporary,
      concerning,
      room,
      thread: thread === undefined ? undefined : await this.#threadInHistory(thread),
      from: from === undefined ? undefined : await this.#idInHistory(from),
      agents: await Promise.all(agents.map((agent) => this.#idInHistory(agent))),
      words: termsOf(search),
    };
  }

  async #setPaused(agent: string | undefined, paused: boolean): Promise<void> {
    const id = agent === undefined ? everyone : (await this.#findOwn(agent, "NOT_ALLOWED")).id;
    await this.link.call((broker) => setPaused(broker, id, paused));
  }

  /** Refuses a colleague's agent with `code`, since no order reaches their machine. */
  async #findOwn(agent: string, code: "CANNOT_INTERRUPT" | "NOT_ALLOWED"): Promise<Peer> {
    const address = agentAddress(agent);
    return this.link.call(async (broker) => {
      const peer = await findPeer(broker, address, this.#place);
      const origin = (await profiles.find(broker, [peer.id]))?.origin;
      if (origin?.kind !== "member") return peer;
      const cause = `${quote(peer.name)} is a colleague's agent, and only ${origin.name} can pause or interrupt it`;
      throw new BridgeError(code, `${cause}. To keep its mail out, run \`bridge-harness share hold ${origin.name}\`.`);
    });
  }

  async #knownId(agent: string): Promise<string> {
    const address = agentAddress(agent);
    return (await this.link.call((broker) => findPeer(broker, address, this.#place))).id;
  }

  /** History outlasts an agent, so the id of a retired one is still good there. */
  async #idInHistory(agent: string): Promise<string> {
    const address = agentAddress(agent);
    try {
      return await this.#knownId(agent);
    } catch (error) {
      if (address.type !== "id" || !hasCode(error, "UNKNOWN_RECIPIENT")) throw error;
      if (await this.#mayHold({ agents: [address.id] })) return address.id;
      throw error;
    }
  }

  /** A thread outlasts its first message. */
  async #threadInHistory(typed: string): Promise<string> {
    try {
      const { id, thread } = await this.message(typed);
      return thread ?? id;
    } catch (error) {
      const thread = typed.trim().toLowerCase();
      if (hasCode(error, "UNKNOWN_MESSAGE") && thread && (await this.#mayHold({ thread }))) return thread;
      throw error;
    }
  }

  /** What lies beyond a bounded scan gets the benefit of the doubt. */
  async #mayHold(filter: Partial<HistoryFilter>): Promise<boolean> {
    const page = await this.link.call((broker) => readHistory(broker, { agents: [], words: [], ...filter }, 1));
    return page.messages.length > 0 || page.next !== undefined;
  }
}
