import { BridgeError, hasCode } from "@bridge-harness/system";
import pLimit from "p-limit";
import { dismiss } from "../attention/dismissals.ts";
import { type Flag, flags } from "../attention/flags.ts";
import type { Broker, Key } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import { withLock } from "../connection/lock.ts";
import { idKey, presences } from "../identity/presence.ts";
import { type Profile, profiles } from "../identity/profiles.ts";
import { type Notice, sendNotice } from "../mail/notice.ts";
import type { Schema } from "../protocol/codec.ts";
import { toEntry } from "../protocol/entries.ts";
import { entryId } from "../protocol/ids.ts";
import { type Store, Table } from "../protocol/table.ts";
import type { FeatureRecords } from "./records.ts";

/** Mail that any agent can send in its sender's place, should that one die. Without `from`, it is the bridge's. */
export type Letter = Notice;

/** What a feature can do while it has a key to itself. */
export interface Section {
  records<T extends object>(name: string, schema: Schema<T>, version?: number): Pick<FeatureRecords<T>, "get" | "put">;
  /** Posting an id again within two minutes adds nothing. False if the mailbox is full, and did not get it. */
  post(letter: Letter): Promise<boolean>;
  /** Calls `onNudge` in each of these agents that is online and has the feature. No model is woken. */
  nudge(whom: (agent: Profile) => boolean): Promise<void>;
  /** Tells the person of a need, or with `undefined` withdraws the one that has this key. */
  flag(key: string, need: Omit<Flag, "key"> | undefined): Promise<void>;
  /** Takes a need off one person's list, such as mail about what has since been seen to. */
  dismiss(person: string, need: string): Promise<void>;
  /** Whether any agent has a key from `context.claim`. */
  isClaimed(key: Key): Promise<boolean>;
}

/** Several times as long as any broker lets a frozen holder keep a claim. */
const patienceMs = 60_000;

/** Gives one feature's work a key to itself. */
export class Sections {
  readonly #link: Link;
  readonly #feature: string;
  readonly #recordVersion: number;
  /** A connection wins its own claim again, so its sections take turns. */
  readonly #oneAtATime = pLimit(1);

  constructor(link: Link, feature: string, recordVersion: number) {
    this.#recordVersion = recordVersion;
    this.#link = link;
    this.#feature = feature;
  }

  run<T>(key: Key, work: (section: Section) => Promise<T>): Promise<T> {
    const lock = ["section", this.#feature, ...key];
    const busy = new BridgeError("BUSY", `another agent has kept ${this.#feature} to itself for a minute. Try again.`);
    return this.#oneAtATime(() =>
      this.#link.call(async (broker) => {
        for (;;) {
          try {
            return await withLock(broker, lock, busy, () => work(this.#sectionOn(broker)), {
              patienceMs,
              fencing: true,
            });
          } catch (error) {
            if (!hasCode(error, "OVERTAKEN")) throw error;
          }
        }
      }),
    );
  }

  #sectionOn(broker: Broker): Section {
    const link = this.#link;
    const feature = this.#feature;
    const store = fenced(broker);
    return {
      records: (name, schema, version = this.#recordVersion) => {
        const table = new Table(`${feature}/${name}`, schema, version);
        return { get: (key) => table.get(store, key), put: (key, value) => table.put(store, key, value) };
      },
      post: (letter) => sendNotice(broker, link, letter),
      async nudge(whom) {
        const wanted = (await profiles.list(broker)).filter(
          (each) => each.understands?.includes(feature) && whom(each),
        );
        const live = await presences(
          broker,
          wanted.map(({ id }) => idKey(id)),
        );
        // A stand-in goes on listening while the agent that it stands for is away.
        const ids = wanted.filter(({ origin }, index) => live[index] || origin).map(({ id }) => id);
        if (ids.length > 0) await broker.mail.append(toEntry({ kind: "nudge", id: entryId(), feature }), ids);
      },
      flag: (key, need) => flags.put(broker, [key], need && { ...need, key }),
      dismiss: (person, need) => dismiss(broker, link, person, need),
      isClaimed: async (key) => (await broker.claims.notes([["feature", feature, ...key]]))[0] !== undefined,
    };
  }
}

/** Where a broker can, each write is made on the condition that the record is as this section last saw it. */
function fenced({ records }: Broker): Store {
  const swap = records.swap?.bind(records);
  if (!swap) return { records };
  const seen = new Map<string, string | undefined>();
  async function get(key: Key): Promise<string | undefined> {
    const value = await records.get(key);
    seen.set(JSON.stringify(key), value);
    return value;
  }
  async function put(key: Key, value: string | undefined): Promise<void> {
    const name = JSON.stringify(key);
    const swapped = await swap?.(key, seen.has(name) ? seen.get(name) : await get(key), value);
    if (!swapped) throw new BridgeError("OVERTAKEN", "another agent wrote this record first.");
    seen.set(name, value);
  }
  return { records: { get, put } };
}
