import { quote } from "@bridge-harness/system";
import { Attachments } from "../attachments/attachments.ts";
import type { BridgeOptions } from "../bridge.ts";
import { Link } from "../connection/link.ts";
import { type Feature, startFeature } from "../features/feature.ts";
import { retireSelf } from "../housekeeping/retire.ts";
import { Identity } from "../identity/identity.ts";
import type { Member } from "../identity/member.ts";
import { Notices } from "../identity/notices.ts";
import type { Profile } from "../identity/profiles.ts";
import { heartbeatMs } from "../identity/profiles.ts";
import { WakeGate } from "../mail/gate.ts";
import { Mailbox } from "../mail/mailbox.ts";
import { sendNotice } from "../mail/notice.ts";
import { type Extras, Outbox, type SendOptions, type Sent } from "../mail/outbox.ts";
import { endingId, endUnanswered, keyOf, openRequests } from "../mail/request-records.ts";
import { sharedBody } from "../mail/shared-bodies.ts";
import { toEntry } from "../protocol/entries.ts";
import { derivedId } from "../protocol/ids.ts";
import type { Message, Origin, Receipt } from "../protocol/message.ts";
import { noProofs } from "../protocol/proofs.ts";
import { Requests } from "../requests/requests.ts";
import { Signal } from "../signal.ts";
import { listen } from "../wake/listener.ts";
import { type Appearance, StandInAnnouncer } from "./appearance.ts";

export interface StandInOptions extends BridgeOptions {
  /** One process holds it at a time. For a second, `ready` rejects, and it goes on trying. */
  readonly id: string;
  readonly name: string;
  readonly host: string;
  readonly project: string;
  /** Goes on its profile and its messages, and so into the frame that a model reads. */
  readonly origin: Origin;
  /** Default: idle. */
  readonly appearance?: Appearance;
  /** The names of the features whose mail it can pass on. */
  readonly understands?: readonly string[];
  /** Those that it takes part in itself. With tasks, one given to it comes as a request, and ends as that does. */
  readonly features?: readonly Feature[];
  /** The person who is told when the loop limit holds its mail. */
  readonly overseer?: string;
  /** Is retired when it closes, or soon after it dies. */
  readonly temporary?: boolean;
  /**
   * Its program stores what it takes and passes it on later. So a request outlives this process, and a message is
   * `stored` until {@link StandIn.report} says more. Otherwise, a request fails if the process ends with it in hand.
   */
  readonly forwards?: boolean;
}

/** What a stand-in may say about a message from elsewhere. Giving an `id` makes it safe to send again. */
export type Relayed = Omit<Extras, "prepare" | "origin" | "attachments"> &
  Pick<SendOptions, "expectReply" | "project" | "attach">;

/** How a request ended that got no reply. A cause completes a sentence that starts with the stand-in's name. */
export type Outcome =
  | { readonly ending: "failed" | "no-answer"; readonly cause: string }
  /** Its recipient chose to say nothing, and so nobody is woken. */
  | { readonly ending: "silence" };

type Subject = Pick<Message, "id" | "from">;

const closePatienceMs = 3000;

/** An agent on this roster that stands for one elsewhere. It starts in no room, and connects in the background. */
export class StandIn {
  readonly attachments: Attachments;
  readonly #member: Member;
  readonly #presence: StandInAnnouncer;
  readonly #mailbox: Mailbox;
  readonly #gate: WakeGate;
  readonly #outbox: Outbox;
  readonly #requests: Requests;
  readonly #options: StandInOptions;
  readonly #features = new Map<Feature, unknown>();
  readonly #closed = new AbortController();
  readonly #heartbeat: NodeJS.Timeout;
  #stopServing: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  constructor(options: StandInOptions) {
    const { origin, understands = [], appearance = { status: "idle" }, forwards = false, overseer } = options;
    const link = new Link(options.broker, options.limits ?? {});
    const notices = new Notices(link);
    const { features = [] } = options;
    const understood = [sharedBody, ...understands, ...features.map(({ name }) => name)];
    const presence = new StandInAnnouncer(link, notices, understood, appearance, forwards);
    const identity = new Identity(link, presence, notices, { ...options, standIn: { origin, cwd: "", rooms: [] } });
    this.#options = options;
    this.#presence = presence;
    this.#member = { link, identity, presence, notices, proofs: noProofs };
    this.#mailbox = new Mailbox(this.#member);
    this.#gate = new WakeGate(this.#member, this.#mailbox, overseer);
    this.attachments = new Attachments(link, options, () => process.cwd());
    this.#outbox = new Outbox(this.#gate, undefined, this.attachments);
    this.#requests = new Requests(this.#gate, this.#outbox, this.#closed.signal, undefined);
    const parts = {
      gate: this.#gate,
      requests: this.#requests,
      attachments: this.attachments,
      closed: this.#closed.signal,
    };
    for (const feature of features) this.#features.set(feature, startFeature(feature, parts));
    this.#heartbeat = setInterval(() => {
      this.#mailbox.dropExpired();
      if (!presence.isAway) notices.inBackground("show that it is still here", identity.touch());
    }, heartbeatMs).unref();
    if (forwards) void presence.update({ obstacle: undefined });
    link.start();
  }

  get profile(): Profile {
    return this.#member.identity.profile;
  }

  /** Undefined unless it is among the options' `features`. */
  feature<Api>(feature: Feature<Api>): Api | undefined {
    return this.#features.get(feature) as Api | undefined;
  }

  /** Resolves once it can be addressed. */
  ready(): Promise<void> {
    return this.#member.link.call(async () => {});
  }

  /** While it shows as offline it still gets its mail, and can still send. */
  show(appearance: Appearance): Promise<void> {
    const { identity, notices } = this.#member;
    const isAway = appearance.status === "offline";
    if (isAway && !this.#presence.isAway) notices.inBackground("save when it was last seen", identity.touch());
    if (!isAway && this.#presence.isAway) notices.inBackground("return to the roster", identity.restore());
    return this.#presence.show(appearance);
  }

  async describe({ name, ...rest }: Partial<Omit<Profile, "id" | "origin">>): Promise<void> {
    await this.#member.identity.edit(() => rest);
    if (name !== undefined && name !== this.profile.name) await this.#member.identity.rename(name);
  }

  /**
   * Calls `handler` with each message in turn, and acknowledges it when that has resolved. If it rejects, the message
   * is tried again with backoff. Pause and the loop limit apply. The endings of its own requests come here too.
   */
  serve(handler: (message: Message) => unknown): void {
    this.#stopServing = listen(this.#gate, handler);
  }

  /** Instead of `serve`: the unread mail, in order. It stays until it is passed to `acknowledge`. */
  unread(): Message[] {
    this.#mailbox.dropExpired();
    return [...this.#mailbox.all()];
  }

  /** Resolves once `unread` has all that was stored before the call. */
  catchUp(): Promise<void> {
    return this.#mailbox.catchUp();
  }

  acknowledge(messages: readonly Message[]): Promise<void> {
    return this.#mailbox.checkOut(messages).confirm();
  }

  /** Calls `listener` when `unread` may have changed. */
  onMail(listener: () => void): void {
    this.#mailbox.changed.on(listener);
  }

  /** Calls `listener` with the id of each of its requests whose recipient chose silence. No mail says that. */
  onSilence(listener: (request: string) => void): void {
    this.#mailbox.orders.on((order) => {
      if (order.kind === "release" && order.id === endingId(order.question)) listener(order.question);
    });
  }

  /** Stores a message from the agent elsewhere. `replyTo` is taken as it is, and ends that request. */
  async send(to: string, content: string, { expectReply, project, attach, ...fields }: Relayed = {}): Promise<Sent> {
    if (this.#presence.isAway) await this.#member.identity.restore();
    const options = { expectReply, project, attach, data: fields.data };
    return this.#requests.send(to, content, options, { ...fields, origin: this.#options.origin });
  }

  /** Answers a message, in its thread and carrying on its hop count. */
  reply(message: Message, content: string, fields: Relayed = {}): Promise<Sent> {
    const { id, from, thread = id } = message;
    const cause = this.#gate.lineage.answering(message);
    return this.send(`id:${from.id}`, content, { cause, replyTo: id, thread, ...fields });
  }

  /** Ends a request to this stand-in without a reply. False, and nothing is sent, if there is no such open request. */
  async end(request: Subject, outcome: Outcome): Promise<boolean> {
    const { link } = this.#member;
    await this.#requests.inHand.settled();
    const fate = outcome.ending === "silence" ? "ended its turn without a reply" : outcome.cause;
    if (await this.#requests.answer(request.id, { failure: `${quote(this.profile.name)} ${fate}` })) return true;
    return link.call(async (broker) => {
      const record = await openRequests.find(broker, keyOf(request));
      if (record?.to.id !== this.profile.id) return false;
      if (outcome.ending === "silence") {
        const stop = toEntry({ kind: "release", id: endingId(request.id), question: request.id });
        await broker.mail.append(stop, [request.from.id]);
        await openRequests.put(broker, keyOf(request), undefined);
      } else await endUnanswered(broker, link, record, outcome.ending, `${quote(record.to.name)} ${outcome.cause}`);
      return true;
    });
  }

  /** Tells a message's sender what became of it, as the bridge and with no wake. `topic` keeps it from being repeated. */
  async tell({ id, from }: Subject, topic: string, content: string): Promise<void> {
    const { link } = this.#member;
    await link.call((broker) => sendNotice(broker, link, { id: derivedId(topic, id), to: from, content }));
  }

  /** For one that `forwards`: logs the receipt of messages that have reached the far conversation, or never will. */
  async report(messages: readonly string[], state: Receipt["state"]): Promise<void> {
    const agent = this.profile.id;
    const id = derivedId(state, agent, ...messages);
    const receipt = toEntry({ kind: "receipt", id, state, agent, messages, timestamp: Date.now() });
    await this.#member.link.call((broker) => broker.mail.append(receipt, []));
  }

  /** What went wrong in the background, each thing once. */
  takeNotices(): string[] {
    return this.#member.notices.take();
  }

  /** Goes offline. With `retire` it also leaves the roster, and the senders of its unread mail are told. */
  close({ retire = this.#options.temporary }: { readonly retire?: boolean } = {}): Promise<void> {
    this.#closing ??= this.#leave(retire ?? false);
    return this.#closing;
  }

  async #leave(retire: boolean): Promise<void> {
    const { link } = this.#member;
    const { inHand } = this.#requests;
    this.#closed.abort();
    this.#stopServing?.();
    clearInterval(this.#heartbeat);
    if (!this.#options.forwards) inHand.failAll("was stopped with the request in hand");
    const chores = async (): Promise<void> => {
      await Promise.all([inHand.settled(), this.#mailbox.settled()]);
      if (retire && link.broker) await retireSelf(link.broker, link, this.profile);
    };
    const saved = new Signal();
    void Promise.allSettled([chores()]).then(() => saved.emit());
    await saved.next(closePatienceMs);
    await link.close();
    this.#mailbox.changed.emit();
  }
}
