import type { Attachments } from "../attachments/attachments.ts";
import type { Key } from "../broker.ts";
import type { Member } from "../identity/member.ts";
import type { Profile } from "../identity/profiles.ts";
import type { Mailbox } from "../mail/mailbox.ts";
import type { SendOptions, Sent } from "../mail/outbox.ts";
import type { Schema } from "../protocol/codec.ts";
import type { Message } from "../protocol/message.ts";
import { Table } from "../protocol/table.ts";
import type { Requests } from "../requests/requests.ts";
import { quote } from "../text.ts";

/** A package that keeps records and sends mail of its own. Pass it in `features`, and reach it with `agent.feature`. */
export interface Feature<Api = unknown> {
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
  self(): Profile;
  /** Lasting records that every agent with this feature shares. Raise `version` if older readers would misread them. */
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
  /** A reader without the feature leaves the message stored. One from before features existed gets the text. */
  readonly required?: boolean;
}

export interface FeatureRecords<T> {
  /** Rejects for a record of a newer version, so that nobody overwrites it. */
  get(key: Key): Promise<T | undefined>;
  list(prefix?: Key): Promise<T[]>;
  /** `undefined` deletes. */
  put(key: Key, value: T | undefined): Promise<void>;
  /** Resolves once every later change will call `onChange`. A reconnect calls it too, as changes may have been missed. */
  watch(onChange: () => void): Promise<void>;
}

interface Parts {
  readonly member: Member;
  readonly mailbox: Mailbox;
  readonly requests: Requests;
  readonly attachments: Attachments;
  readonly closed: AbortSignal;
}

export function startFeature<Api>(
  feature: Feature<Api>,
  { member, mailbox, requests, attachments, closed }: Parts,
): Api {
  const { link, identity, notices } = member;
  const { name } = feature;
  const claimKey = (key: Key): Key => ["feature", name, ...key];
  return feature.start({
    closed,
    attachments,
    self: () => identity.profile,
    records: (table, schema, version) => recordsOf(member, new Table(`${name}/${table}`, schema, version)),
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

function recordsOf<T extends object>({ link }: Member, table: Table<T>): FeatureRecords<T> {
  return {
    get: (key) => link.call((broker) => table.get(broker, key)),
    list: (prefix) => link.call((broker) => table.list(broker, prefix)),
    put: (key, value) => link.call((broker) => table.put(broker, key, value)),
    watch: (onChange) =>
      link.call(async (first) => {
        await table.watch(first, onChange);
        link.onConnect((broker) => table.watch(broker, onChange).then(onChange));
      }),
  };
}
