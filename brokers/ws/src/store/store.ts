import { setImmediate as nextTurn } from "node:timers/promises";
import { type Entry, type Key, messageOf, type Page, type PageQuery } from "@bridge-harness/core";
import { Sql } from "./database.ts";
import { HistoryStore } from "./history.ts";
import { MailStore } from "./mail.ts";
import { RecordStore } from "./records.ts";
import { RetentionStore } from "./retention.ts";

const indexAfterMs = 250;
const pruneAfterMs = 2000;
const pruneEveryMs = 60_000;

/** The daemon's database, and the housekeeping that it does between requests, a slice at a time. */
export class Store {
  readonly sql: Sql;
  readonly mail: MailStore;
  readonly records: RecordStore;
  readonly retention: RetentionStore;
  readonly #history: HistoryStore;
  readonly #pruneTimer: NodeJS.Timeout;
  #indexTimer: NodeJS.Timeout | undefined;
  #pruneSoon: NodeJS.Timeout | undefined;
  #written = false;
  #pruning = false;
  #hasFreePages = false;
  #closed = false;

  constructor(path: string, sync: boolean, onLogged: (entry: Entry) => void) {
    this.sql = new Sql(path, sync);
    this.records = new RecordStore(this.sql);
    this.retention = new RetentionStore(this.sql, () => this.pruneSoon());
    this.#history = new HistoryStore(this.sql);
    this.mail = new MailStore(this.sql, (entry) => {
      this.#written = true;
      this.#indexTimer ??= setTimeout(() => this.#index(), indexAfterMs);
      onLogged(entry);
    });
    this.#pruneTimer = setInterval(() => void this.#prune(), pruneEveryMs);
  }

  /** Of the entries that have been indexed. */
  get historyBytes(): number {
    return this.sql.number("SELECT bytes FROM history");
  }

  /** The wait lets one pass serve a burst of calls. */
  pruneSoon(): void {
    this.#pruneSoon ??= setTimeout(() => void this.#prune(), pruneAfterMs).unref();
  }

  /** Such a value is refused before the disk is full, and its room goes back to the disk when it is deleted. */
  putBulk(key: Key, value: string | undefined): void {
    if (value !== undefined) {
      this.#shrink();
      this.sql.checkRoom();
    }
    this.records.put(key, value);
    if (value !== undefined) return;
    this.#hasFreePages = true;
    this.pruneSoon();
  }

  async page(query: PageQuery): Promise<Page> {
    if (query.tags || query.search) await this.#indexAll();
    return this.#history.page(query);
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#pruneTimer);
    this.sql.close();
    clearTimeout(this.#indexTimer);
  }

  #shrink(): void {
    if (this.#hasFreePages) this.sql.shrink();
    this.#hasFreePages = false;
  }

  async #indexAll(): Promise<void> {
    const through = this.#history.newest;
    while (!this.#closed && this.#history.indexSome(through)) await nextTurn();
  }

  /** While mail is flowing, indexing takes only a small share of the time. */
  #index(): void {
    const delayMs = this.#written ? indexAfterMs : 1;
    this.#written = false;
    this.#indexTimer = undefined;
    try {
      if (this.#history.indexSome(this.#history.newest)) this.#indexTimer = setTimeout(() => this.#index(), delayMs);
    } catch (error) {
      console.error(`${new Date().toISOString()} indexing failed: ${messageOf(error)}`);
    }
  }

  async #prune(): Promise<void> {
    this.#pruneSoon = undefined;
    if (this.#pruning || this.#closed) return;
    this.#pruning = true;
    try {
      await this.#indexAll();
      while (!this.#closed && this.#history.forgetSome(this.retention.get())) await nextTurn();
      for (; !this.#closed && this.#history.deleteSome(); this.#hasFreePages = true) await nextTurn();
      if (!this.#closed) this.#shrink();
    } catch (error) {
      if (!this.#closed) console.error(`${new Date().toISOString()} dropping old history failed: ${messageOf(error)}`);
    } finally {
      this.#pruning = false;
    }
  }
}
