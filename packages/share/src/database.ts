import { closeSync, openSync } from "node:fs";
import { stepsFrom } from "@bridge-harness/system/json";
import Sqlite from "libsql";

type Value = string | number | Buffer | null;

/** The first makes version 1 of an empty file, and each other the next version. Released steps never change. */
const steps = {
  "create the tables": `
  CREATE TABLE shares (id TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE peers (member TEXT PRIMARY KEY, share TEXT NOT NULL, json TEXT NOT NULL);
  CREATE TABLE outbox (member TEXT, seq INTEGER, last INTEGER, expires INTEGER, bytes BLOB, UNIQUE (member, seq));
  CREATE TABLE inbox (member TEXT, seq INTEGER, last INTEGER, at INTEGER, bytes BLOB, UNIQUE (member, seq));
  CREATE TABLE sent (
    member TEXT, id TEXT, seq INTEGER, at INTEGER, expires INTEGER, json TEXT, PRIMARY KEY (member, id)
  ) WITHOUT ROWID;
  CREATE INDEX sent_in_order ON sent (member, seq);
  CREATE TABLE landed (
    member TEXT, id TEXT, agent TEXT, expires INTEGER, PRIMARY KEY (member, id, agent)
  ) WITHOUT ROWID;`,
};

/** The one SQLite file that the commands and the link share. Its rows are trusted, since only they write it. */
export class Database {
  readonly #db: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  #depth = 0;

  constructor(path: string) {
    // SQLite gives the log and the index of this file the same mode.
    closeSync(openSync(path, "a", 0o600));
    this.#db = new Sqlite(path);
    this.#db.exec("PRAGMA busy_timeout = 10000; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL");
    this.#db.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 8388608");
    const due = (): string[] => stepsFrom(this.number("PRAGMA user_version"), steps, path, 0);
    if (due().length === 0) return;
    // Another process may get there first, so it looks again under the lock.
    this.atomically(() => this.#db.exec(`${due().join("")} PRAGMA user_version = ${Object.keys(steps).length}`));
  }

  rows<Row extends unknown[]>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql, true).all(values) as Row[];
  }

  number(sql: string, ...values: Value[]): number {
    return this.rows<[number | null]>(sql, ...values)[0]?.[0] ?? 0;
  }

  /** For a query of one column, which holds JSON. */
  objects<T>(sql: string, ...values: Value[]): T[] {
    return this.rows<[string]>(sql, ...values).map(([json]) => JSON.parse(json));
  }

  /** Returns how many rows changed. */
  write(sql: string, ...values: Value[]): number {
    return this.#prepared(sql, false).run(values).changes;
  }

  /** All of the writes of `work` are kept, or none. */
  atomically<T>(work: () => T): T {
    if (this.#depth > 0) return work();
    this.#db.exec("BEGIN IMMEDIATE");
    this.#depth++;
    try {
      const result = work();
      this.#db.exec("COMMIT");
      return result;
    } catch (error) {
      // A statement that failed cannot be trusted again.
      this.#statements.clear();
      if (this.#db.inTransaction) this.#db.exec("ROLLBACK");
      throw error;
    } finally {
      this.#depth--;
    }
  }

  #prepared(sql: string, reads: boolean): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? (reads ? this.#db.prepare(sql).raw(true) : this.#db.prepare(sql));
    this.#statements.set(sql, statement);
    return statement;
  }
}
