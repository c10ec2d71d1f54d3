import type { Entry, NewEntry } from "@bridge-harness/core";
import { spellingsOf } from "@bridge-harness/core/search";
import QuickLRU from "quick-lru";
import type { Fetched } from "../protocol.ts";
import type { Sql } from "./database.ts";
import { readEntries, type Stored, withoutPosition } from "./entries.ts";

/** What is cached of one mailbox, so that a send and an idle reader need no query. */
interface Tally {
  count: number;
  /** The position of the newest entry that was put in the mailbox, which may have been acknowledged since. */
  last: number;
}

/** A reader that has seen all there is. It gets new entries straight from `append`, before they are committed. */
type Waiter = (stored: Stored) => void;

const mostFetched = 1000;
/** A fetch ends once it has been given this many characters as they came, so a reader that stops asking gets no more. */
const mostStreamed = 256 * 1024;

/** Mailboxes. Each row points into the log, so a room's message is stored once. */
export class MailStore {
  readonly #sql: Sql;
  readonly #tallies = new QuickLRU<string, Tally>({ maxSize: 25_000 });
  readonly #waiters = new Map<string, Set<Waiter>>();
  readonly #onLogged: (entry: Entry) => void;

  constructor(sql: Sql, onLogged: (entry: Entry) => void) {
    this.#sql = sql;
    this.#onLogged = onLogged;
    sql.onRollback(() => this.#tallies.clear());
  }

  /** Returns the mailboxes that were full. */
  append({ id, body, tags, text }: NewEntry, named: readonly string[], limit: number): string[] {
    const sql = this.#sql;
    const mailboxes = [...new Set(named)];
    const full = mailboxes.filter((mailbox) => this.#tally(mailbox).count >= limit);
    if (full.length > 0 && full.length === mailboxes.length) return this.#skippedBefore(id) ?? full;
    const { changes, lastInsertRowid } = sql.write(
      `INSERT OR IGNORE INTO entries (id, at, skipped, tags, body, unindexed) SELECT ?1, ?2, ?3, ?4, ?5, ?6
       WHERE NOT EXISTS (SELECT 1 FROM forgotten WHERE id = ?1)`,
      id,
      Date.now(),
      full.length > 0 ? JSON.stringify(full) : null,
      JSON.stringify(tags.map((tag) => JSON.stringify(tag))),
      JSON.stringify(body),
      text ? spellingsOf(text).join(" ").replaceAll("\0", " ") : null,
    );
    if (changes === 0) return this.#skippedBefore(id) ?? [];
    const stored = { seq: Number(lastInsertRowid), id, body };
    for (const mailbox of mailboxes) if (!full.includes(mailbox)) this.#deliver(mailbox, stored);
    sql.whenCommitted((failure) => failure || this.#onLogged({ id, body }));
    return full;
  }

  /**
   * Calls back with what follows `after`: once with a backlog, or else after each commit that adds to the mailbox.
   * Returns the function that ends it early.
   */
  fetch(mailbox: string, after: number, respond: (fetched: Fetched, isLast: boolean) => void): () => void {
    const query = "SELECT seq FROM mail WHERE mailbox = ? AND seq > ? ORDER BY seq LIMIT ?";
    const { count, last } = this.#tally(mailbox);
    const waiting =
      count > 0 && last > after ? this.#sql.rows<[number]>(query, JSON.stringify(mailbox), after, mostFetched) : [];
    if (waiting.length === 0) return this.#stream(mailbox, after, respond);
    respond(fetchedOf(readEntries(this.#sql, waiting.flat()), after), true);
    return () => {};
  }

  ack(mailbox: string, ids: readonly string[]): void {
    const tally = this.#tally(mailbox);
    tally.count -= this.#sql.write(
      "DELETE FROM mail WHERE mailbox = ? AND seq IN (SELECT seq FROM json_each(?) AS gone CROSS JOIN entries ON entries.id = gone.value)",
      JSON.stringify(mailbox),
      JSON.stringify(ids),
    ).changes;
  }

  count(mailbox: string): number {
    return this.#tally(mailbox).count;
  }

  #stream(mailbox: string, after: number, respond: (fetched: Fetched, isLast: boolean) => void): () => void {
    const waiters = this.#waiters.get(mailbox) ?? new Set();
    const uncommitted: Stored[] = [];
    let position = after;
    let characters = 0;
    const answer = (entries: readonly Stored[], isLast: boolean): void => {
      if (!waiters.has(waiter)) return;
      if (isLast) waiters.delete(waiter);
      if (waiters.size === 0) this.#waiters.delete(mailbox);
      const fetched = fetchedOf(entries, position);
      position = fetched.after;
      respond(fetched, isLast);
    };
    const onCommit = (failure?: Error): void => {
      const entries = uncommitted.splice(0);
      if (!failure) answer(entries, characters >= mostStreamed);
    };
    const waiter: Waiter = (stored) => {
      characters += stored.body.length;
      if (uncommitted.push(stored) === 1) this.#sql.whenCommitted(onCommit);
    };
    this.#waiters.set(mailbox, waiters.add(waiter));
    return () => answer([], true);
  }

  #deliver(mailbox: string, stored: Stored): void {
    const tally = this.#tally(mailbox);
    this.#sql.write("INSERT INTO mail VALUES (?, ?)", JSON.stringify(mailbox), stored.seq);
    tally.count++;
    tally.last = stored.seq;
    for (const waiter of this.#waiters.get(mailbox) ?? []) waiter(stored);
  }

  /** What the first `append` of this id returned, if there was one. */
  #skippedBefore(id: string): string[] | undefined {
    const [row] = this.#sql.rows<[string | null]>("SELECT skipped FROM entries WHERE id = ?", id);
    return row && JSON.parse(row[0] ?? "[]");
  }

  #tally(mailbox: string): Tally {
    let tally = this.#tallies.get(mailbox);
    if (!tally) {
      const query = "SELECT count(*), max(seq) FROM mail WHERE mailbox = ?";
      const [row] = this.#sql.rows<[number, number | null]>(query, JSON.stringify(mailbox));
      tally = { count: row?.[0] ?? 0, last: row?.[1] ?? 0 };
      this.#tallies.set(mailbox, tally);
    }
    return tally;
  }
}

function fetchedOf(entries: readonly Stored[], after: number): Fetched {
  return { entries: entries.map(withoutPosition), after: entries.at(-1)?.seq ?? after };
}
