import type { Key } from "@bridge-harness/core";
import { fromStored, type Sql } from "./database.ts";

/** Keys are stored as JSON arrays, so every key under a prefix starts with this. */
export function startOfKeysUnder(prefix: Key): string {
  return `${JSON.stringify(prefix).slice(0, -1)},`;
}

export class RecordStore {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  put(key: Key, value: string | undefined): void {
    if (value === undefined) this.#sql.write("DELETE FROM records WHERE key = ?", JSON.stringify(key));
    else this.#sql.write("REPLACE INTO records VALUES (?, ?)", JSON.stringify(key), JSON.stringify(value));
  }

  get(key: Key): string | undefined {
    return this.#sql
      .rows<[string]>("SELECT value FROM records WHERE key = ?", JSON.stringify(key))
      .flat()
      .map(fromStored)[0];
  }

  list(prefix: Key): string[] {
    const start = startOfKeysUnder(prefix);
    // What follows the comma is always a quotation mark, and `#` is the next character.
    const query = "SELECT value FROM records WHERE key > ? AND key < ?";
    return this.#sql.rows<[string]>(query, start, `${start}#`).flat().map(fromStored);
  }
}
