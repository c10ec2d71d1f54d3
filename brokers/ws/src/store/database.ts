import { closeSync, openSync, statfsSync } from "node:fs";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { stepsFrom } from "@bridge-harness/system/json";
import Database from "libsql";

/** The first makes version 1 of an empty file, and each other the next version. Released steps never change. */
const steps = {
  "create the tables": `CREATE TABLE entries (
     seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, skipped TEXT, tags TEXT NOT NULL,
     body TEXT NOT NULL, unindexed TEXT
   );
   CREATE TABLE mail (mailbox TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (mailbox, seq)) WITHOUT ROWID;
   CREATE TABLE records (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE tags (tag TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (tag, seq)) WITHOUT ROWID;
   CREATE VIRTUAL TABLE words USING fts5 (
     text, tokenize = 'trigram case_sensitive 1', content = '', contentless_delete = 1, detail = none
   );
   CREATE TABLE forgotten (id TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
   CREATE TABLE history (floor INTEGER NOT NULL, indexed_to INTEGER NOT NULL, bytes INTEGER NOT NULL);
   INSERT INTO history VALUES (0, 0, 0);`,
  "shut out the daemons that serve the first wire": "",
};

/** An attachment never takes the last of the disk, which mail needs, and so does deleting that attachment. */
const spareBytes = 32 * 1024 ** 2;

type Value = string | number | null;

/**
 * SQLite with group commit: the writes of one turn of the event loop share a transaction.
 * libsql cuts text at a NUL, so callers store outside strings as JSON.
 */
export class Sql {
  readonly path: string;
  readonly #db: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();
  /** Present while a transaction is open. */
  #group: ((failure?: BridgeError) => void)[] | undefined;
  #onRollback: () => void = () => {};

  constructor(path: string, sync: boolean) {
    this.path = path;
    // SQLite gives the log and the index of this file the same mode.
    closeSync(openSync(path, "a", 0o600));
    try {
      this.#db = new Database(path);
      // The daemon before this one gives up the home first, and locks the database once more as its process exits.
      this.#db.exec("PRAGMA busy_timeout = 10000");
      this.#migrate();
      this.#db.exec("PRAGMA busy_timeout = 0");
      this.#db.exec(`PRAGMA synchronous = ${sync ? "FULL" : "NORMAL"}; PRAGMA journal_size_limit = 8388608`);
      // On macOS a plain sync stops at the drive's cache.
      if (sync) this.#db.exec("PRAGMA fullfsync = ON");
    } catch (error) {
      throw this.explain(error);
    }
  }

  /** For what keeps a cache of the database. */
  onRollback(listener: () => void): void {
    this.#onRollback = listener;
  }

  /** The caller's row type is trusted, since the schema is ours. */
  rows<Row extends Value[]>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql, true).all(values) as Row[];
  }

  number(sql: string, ...values: Value[]): number {
    return this.rows<[number | null]>(sql, ...values)[0]?.[0] ?? 0;
  }

  /** Not stored until {@link whenCommitted} says so. A write that fails takes its whole group with it. */
  write(sql: string, ...values: Value[]): Database.RunResult {
    try {
      if (!this.#group) {
        this.#prepared("BEGIN", false).run([]);
        this.#group = [];
        setImmediate(() => this.commit());
      }
      return this.#prepared(sql, false).run(values);
    } catch (error) {
      throw this.#rollBack(error);
    }
  }

  /** Calls back once all that was written so far is stored, or lost. */
  whenCommitted(callback: (failure?: BridgeError) => void): void {
    if (this.#group) this.#group.push(callback);
    else callback();
  }

  commit(): void {
    const group = this.#group;
    if (!group) return;
    try {
      this.#prepared("COMMIT", false).run([]);
    } catch (error) {
      this.#rollBack(error);
      return;
    }
    this.#group = undefined;
    for (const callback of group) callback();
  }

  /** Throws unless a large value can be stored and deleted again. SQLite needs room in its log even to delete. */
  checkRoom(): void {
    this.commit();
    try {
      const { bavail, bsize } = statfsSync(this.path);
      if (bavail * bsize < spareBytes) throw new Error("its disk is too full for an attachment");
      // A quota shows only when the database has to grow, so that must happen before the log has filled up.
      this.rows("PRAGMA wal_checkpoint(PASSIVE)");
    } catch (error) {
      throw this.#rollBack(error);
    }
  }

  /** Gives free pages back to the file system. */
  shrink(): void {
    this.commit();
    // It frees one page a step, and only reading its rows steps it to the end.
    this.rows("PRAGMA incremental_vacuum");
    this.rows("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.commit();
    this.#db.close();
  }

  explain(error: unknown): BridgeError {
    if (error instanceof BridgeError) return error;
    const cause = messageOf(error);
    const remedy = /malformed|not a database|corrupt/i.test(cause)
      ? "It is damaged, and was left as it is. Restore it from a backup, or move it away to start empty."
      : "Nothing was stored. Check that its disk has room and can be written to.";
    return new BridgeError("STORAGE_FAILED", `the broker's database ${this.path} failed: ${cause}. ${remedy}`);
  }

  #rollBack(error: unknown): BridgeError {
    const failure = this.explain(error);
    const group = this.#group ?? [];
    this.#group = undefined;
    // SQLite ends the transaction by itself after some errors. A statement that failed cannot be trusted again.
    this.#statements.clear();
    if (this.#db.inTransaction) this.#db.exec("ROLLBACK");
    this.#onRollback();
    for (const callback of group) callback(failure);
    return failure;
  }

  #prepared(sql: string, reads: boolean): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#db.prepare(sql);
      if (reads && statement.columns().length > 0) statement.raw(true);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #migrate(): void {
    const version = this.number("PRAGMA user_version");
    const due = stepsFrom(version, steps, this.path, 0);
    if (version === 0 && this.number("SELECT count(*) FROM sqlite_schema") > 0) {
      throw new BridgeError("STORAGE_FAILED", `${this.path} is another program's database. Move it away.`);
    }
    this.#db.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
    for (const [index, step] of due.entries()) {
      this.#db.exec(`BEGIN; ${step} PRAGMA user_version = ${version + index + 1}; COMMIT`);
    }
  }
}

/** The other half of storing a string as JSON. */
export function fromStored(json: string): string {
  return String(JSON.parse(json));
}
