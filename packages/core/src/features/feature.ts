import { quote } from "@bridge-harness/system";
import type { Attachments } from "../attachments/attachments.ts";
import type { Inspector } from "../attention/inspection.ts";
import type { Key } from "../broker.ts";
import type { Profile } from "../identity/profiles.ts";
import type { Limits } from "../limits.ts";
import type { WakeGate } from "../mail/gate.ts";
import { completeNotice } from "../mail/notice.ts";
import type { SendOptions, Sent } from "../mail/outbox.ts";
import type { Schema } from "../protocol/codec.ts";
import { toEntry } from "../protocol/entries.ts";
import type { Message } from "../protocol/message.ts";
import type { Proofs } from "../protocol/proofs.ts";
import type { Requests } from "../requests/requests.ts";
import { type Activity, activityOf } from "./activity.ts";
import { type Directory, directoryOf } from "./directory.ts";
import { type Nudges, nudgesOf } from "./nudges.ts";
import { type FeatureRecords, recordsOf } from "./records.ts";
import { type Letter, type Section, Sections } from "./section.ts";

/** A package that keeps records and sends mail of its own. Pass it in `features`, and reach it with `agent.feature`. */
export interface Feature<Api = unknown> extends Inspector {
  /** Goes into the agent's profile, and keeps this feature's records, claims and parts apart from all others. */
  readonly name: string;
  /** Runs once, before the agent has connected. */
  start(context: FeatureContext): Api;
}

/** Every call waits out a reconnect, as the agent's own do. */
export interface FeatureContext {
  /** Aborts when the agent closes. */
  readonly closed: AbortSignal;
  readonly attachments: Attachments;
  readonly proofs: Proofs;
  self(): Profile;
  limits(): Limits;
  /** The bridge's time, in milliseconds since 1970. */
  now(): number;
  /** What this agent is doing. */
  readonly activity: Activity;
  /** The other agents. */
  readonly directory: Directory;
  readonly nudges: Nudges;
  /**
   * Runs `work` while nobody else runs any under this key, on one connection. If that ends, or the key passes to
   * another while this process is frozen, none of its writes lands late, and `work` runs again from the start.
   */
  exclusively<T>(key: Key, work: (section: Section) => Promise<T>): Promise<T>;
  /** Makes a message of a letter that is handed over outside any mailbox. If it `isNew`, history gets it. */
  compose(letter: Letter, isNew: boolean): Promise<Message>;
  /** Calls `listener` when another agent's {@link Section.nudge} names this one, and on each connection. */
  onNudge(listener: (note?: unknown) => void): void;
  /** Adds a chore to the sweep, which one agent of the bridge makes every ten minutes. It gets the time to judge by. */
  onSweep(chore: (now: number) => Promise<void>): void;
  /** For work that nobody waits for: the agent is told that it "could not `what`". */
  inBackground(what: string, work: Promise<unknown>): void;
  /** Lasting records that every agent with this feature shares. `version` is by default its `recordVersion`. */
  records<T extends object>(name: string, schema: Schema<T>, version?: number): FeatureRecords<T>;
  /** Takes a key that has no other live holder, until it is released or this connection ends. */
  claim(key: Key): Promise<boolean>;
  release(key: Key): Promise<void>;
  /** `content` must say enough by itself for a reader without the feature, unless that is `required`. */
  send(to: string, content: string, options?: FeatureSendOptions): Promise<Sent>;
  /** Calls `listener` with each message that has this feature's part, once it has entered the conversation. The agent is told if it fails. */
  onDelivered(listener: (part: unknown, message: Message) => unknown): void;
}

export interface FeatureSendOptions extends SendOptions {
  /** Any JSON value, for this feature at the other end. */
  readonly part?: unknown;
  /** A reader without the feature leaves the message stored. */
  readonly required?: boolean;
}

interface Parts {
  readonly gate: WakeGate;
  readonly requests: Requests;
  readonly attachments: Attachments;
  readonly closed: AbortSignal;
}

export function startFeature<Api>(feature: Feature<Api>, { gate, requests, attachments, closed }: Parts): Api {
  const { member, mailbox } = gate;
  const { link, identity, notices } = member;
  const { name, recordVersion = 1 } = feature;
  const claimKey = (key: Key): Key => ["feature", name, ...key];
  const sections = new Sections(link, name, recordVersion);
  return feature.start({
    closed,
    attachments,
    proofs: member.proofs,
    self: () => identity.profile,
    limits: () => link.limits,
    now: () => link.clock.shared,
    activity: activityOf(gate, requests, name),
    directory: directoryOf(member),
    nudges: nudgesOf(link, name),
    exclusively: (key, work) => sections.run(key, work),
    compose: (letter, isNew) =>
      link.call(async (broker) => {
        const message = await completeNotice(broker, link, letter);
        if (isNew) await broker.mail.append(toEntry(message), []);
        return message;
      }),
    onNudge(listener) {
      link.changed.on(() => link.broker && listener());
      mailbox.orders.on((order) => order.kind === "nudge" && order.feature === name && listener(order.note));
    },
    onSweep: (chore) => void link.chores.add(chore),
    inBackground: (what, work) => notices.inBackground(what, work),
    records: (table, schema, version = recordVersion) => recordsOf(link, `${name}/${table}`, schema, version),
    claim: (key) => link.call((broker) => broker.claims.claim(claimKey(key), identity.run)),
    release: (key) => link.call((broker) => broker.claims.release(claimKey(key))),
    send: (to, content, { part = null, required, ...options } = {}) =>
      requests.send(to, content, options, { parts: { [name]: part }, requires: required ? [name] : undefined }),
    onDelivered(listener) {
      mailbox.confirmed.on((messages) => {
        for (const message of messages) {
          const { parts } = message;
          if (!parts || !Object.hasOwn(parts, name)) continue;
          const handling = async (): Promise<unknown> => listener(parts[name], message);
          notices.inBackground(`pass message ${message.id} to ${quote(name)}`, handling());
        }
      });
    },
  });
}
