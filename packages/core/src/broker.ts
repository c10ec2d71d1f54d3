import type { Limits } from "./limits.ts";

/**
 * One connection to a broker. It stores and moves opaque text; what the text means is the core's.
 *
 * A broker never reconnects and never retries. When its connection is cut, stalls for
 * {@link Guarantees.offlineWithinSeconds}, or leaves a write in doubt, it ends: `closed` resolves, and calls that are
 * open or made later reject with `BROKER_UNREACHABLE`. The core then connects again and repeats them in order.
 * A rejection with any other code is final and reaches the caller.
 */
export interface Broker {
  /** Which broker this is and where, for people. Holds no secret. */
  readonly description: string;
  readonly guarantees: Guarantees;
  readonly mail: Mail;
  readonly log: Log;
  readonly records: Records;
  readonly claims: Claims;
  /** Absent if the bridge's retention cannot be changed through a connection. */
  readonly retention?: Retention;
  /**
   * The bridge's time in milliseconds since 1970, to within a few seconds: the same for every client, whatever its
   * own clock says. Without it, or where it gives `undefined`, the core has only this machine's clock to go by.
   */
  time?(): Promise<number | undefined>;
  /** Resolves with the cause once the connection has ended, for any reason. Never rejects. */
  readonly closed: Promise<Error>;
  /** Frees this connection's claims and leaves nothing that keeps the process alive. Never rejects or hangs. */
  close(): Promise<void>;
}

/** Rejects quickly, with `BROKER_UNREACHABLE` where trying again may help and `BROKER_REFUSED` where it will not. */
export type BrokerConnector = (options: ConnectOptions) => Promise<Broker>;

export interface ConnectOptions {
  /**
   * Random letters and digits, the same on each of a client's reconnects. A new connection replaces the session's
   * earlier one: that one's claims are free to it at once, and to others within `offlineWithinSeconds`. A late write
   * of the earlier one never undoes or doubles a write that the new one repeated.
   */
  readonly session: string;
  /**
   * A broker enforces `unreadMessages` on this client's appends, and carries bodies of `messageBytes`. `historyDays`
   * and `historyBytes` count only for a bridge that has no {@link Retention} yet.
   */
  readonly limits: Limits;
}

export type HistoryLimits = Pick<Limits, "historyDays" | "historyBytes">;

/** The history limits that a home's settings spell out. */
export interface SavedRetention extends Partial<HistoryLimits> {
  /** When the file last changed, in milliseconds since 1970. It tells an edit from a reading that is out of date. */
  readonly changedAt?: number;
}

/** How much history the bridge keeps. It is everyone's history, so connecting with other limits never changes it. */
export interface Retention {
  get(): Promise<HistoryLimits>;
  /** Lasts until it is set again. What is past the new limits may be deleted at once. */
  set(limits: HistoryLimits): Promise<void>;
}

/** What differs between brokers. `doctor` and the docs show it, and the conformance suite holds the broker to it. */
export interface Guarantees {
  /** Whatever was confirmed is still there after `kill -9` of the server. */
  readonly survivesServerCrash: boolean;
  /** `log.page` narrows by tag and search itself, so a query sees all history and not only a recent part. */
  readonly indexedHistory: boolean;
  /** Senders that race cannot push a mailbox past its limit. */
  readonly exactMailboxLimit: boolean;
  /** The longest that a frozen or cut-off holder keeps its claims. */
  readonly offlineWithinSeconds: number;
  /** Anything else that a user should know, a sentence each. */
  readonly caveats: readonly string[];
}

export interface Entry {
  /** 1 to 64 characters of `a-z`, `0-9` and `-`. */
  readonly id: string;
  readonly body: string;
}

export interface NewEntry extends Entry {
  /** What {@link PageQuery.tags} and {@link PageQuery.search} match. A broker with no index ignores both. */
  readonly tags: readonly string[];
  readonly text: string;
  /** A hint: the id is new and this is its first try, so there is no earlier copy to look for. */
  readonly fresh?: boolean;
  /**
   * Given only to a broker with {@link Mail.copiesBodies}: these of the mailboxes get this short body, under the same
   * id. The log and the other mailboxes get the whole one.
   */
  readonly brief?: { readonly body: string; readonly mailboxes: readonly string[] };
}

/** Mailboxes. A name is any non-empty string, and a mailbox exists as soon as it is named. */
export interface Mail {
  /** True if each mailbox holds its own copy of a body. Such a broker honours {@link NewEntry.brief}. */
  readonly copiesBodies?: boolean;
  /**
   * Puts the entry in each mailbox and in the log, and resolves once it is stored. With no mailbox, it is only logged.
   * Full mailboxes are skipped and returned; if all are full, it is not logged either.
   * Appending an id again adds nothing, even after it was acknowledged, for at least two minutes; nor is
   * such a repeat reported as full.
   * A refusal that leaves the entry in some mailbox has `partlyStored: true`.
   * One session's entries reach a mailbox in the order of the calls, awaited or not.
   */
  append(entry: NewEntry, mailboxes: readonly string[]): Promise<{ readonly full: readonly string[] }>;
  /**
   * Yields every unacknowledged entry once, at once and in order, then new ones as they come. It takes nothing away,
   * and any number may read one mailbox. It should not fetch far ahead of its caller. It ends when `signal` aborts.
   * Garbage from a foreign client is yielded like any entry, or dropped; it never blocks what follows.
   */
  consume(mailbox: string, signal: AbortSignal): AsyncIterable<readonly Entry[]>;
  /** Removes entries, in any order, that `consume` yielded on this connection. Other ids are ignored. */
  ack(mailbox: string, ids: readonly string[]): Promise<void>;
  /** How many entries each mailbox holds, every confirmed `append` and `ack` included. */
  count(mailboxes: readonly string[]): Promise<readonly number[]>;
}

/** Every entry that was appended, kept for `historyDays` and under `historyBytes`. */
export interface Log {
  /** Pages back from the newest entry. A page may be short, or empty, before the end. */
  page(query: PageQuery): Promise<Page>;
  /** Resolves once every later entry will reach `onEntry`, for as long as the connection lasts. */
  follow(onEntry: (entry: Entry) => void): Promise<void>;
  /** About how much of `historyBytes` is in use. Attachments get the rest; without this, the whole of it. */
  size?(): Promise<number | undefined>;
}

export interface PageQuery {
  /** The `next` of the page before, from any connection. */
  readonly before?: string;
  /** About how many entries are wanted. A broker that stores them in buckets may return more. */
  readonly limit: number;
  /** A hint: only entries with one of these tags are wanted. The core filters again. */
  readonly tags?: readonly string[];
  /** A hint: only entries whose text holds each of these words, in any letter case, are wanted. */
  readonly search?: readonly string[];
}

export interface Page {
  /** Newest first. */
  readonly entries: readonly Entry[];
  /** Absent when nothing older is left. */
  readonly next?: string;
}

/** A path of one or more non-empty strings of any characters, up to 1,024 bytes each. */
export type Key = readonly string[];

/** Small lasting values. The last write wins, and a read sees every write confirmed before it, on any connection. */
export interface Records {
  /**
   * `undefined` deletes. A value is never empty. One session's writes to a key land in the order of the calls.
   * A broker that is short of room refuses a `bulk` value first, so that agents can still join. Nobody watches or
   * lists one, or writes its key again after deleting it, so its deletion need leave no trace.
   */
  put(key: Key, value: string | undefined, hints?: { readonly bulk?: boolean }): Promise<void>;
  /**
   * Like `put`, but only if the value is still `expected`. A broker needs this, or {@link Claims.claim}'s `fencing`,
   * if a connection can still write after others have seen its claims end.
   */
  swap?(key: Key, expected: string | undefined, value: string | undefined): Promise<boolean>;
  get(key: Key): Promise<string | undefined>;
  /** The values of all keys that are longer than `prefix` and start with it, in no order. */
  list(prefix: Key): Promise<readonly string[]>;
  /** Resolves once every later write under `prefix` will call `onChange`, for as long as the connection lasts. */
  watch(prefix: Key, onChange: () => void): Promise<void>;
}

/** Keys with at most one live holder. A claim lasts until it is released or its connection ends. */
export interface Claims {
  /**
   * Takes a key that has no live holder, and attaches a note for others to see. Of several that race, exactly one wins.
   * On a key that this connection took, it replaces the note and checks with the server: false if anyone else has
   * held the key since. That is how a holder that was frozen learns that it must not deliver.
   * With `fencing`, no write of an earlier holder whose claim lapsed lands afterwards. A broker with `swap` may ignore it.
   */
  claim(key: Key, note: string, hints?: { readonly fencing?: boolean }): Promise<boolean>;
  /** Does nothing unless this connection holds the key. */
  release(key: Key): Promise<void>;
  /** The note of each key's live holder. Every `send` waits for this, so it should cost one round trip. */
  notes(keys: readonly Key[]): Promise<readonly (string | undefined)[]>;
}
