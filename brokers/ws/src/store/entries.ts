import type { Entry } from "@bridge-harness/core";
import { fromStored, type Sql } from "./database.ts";

export interface Stored extends Entry {
  readonly seq: number;
}

/** One reply holds about this many characters at most. */
const mostCharacters = 2 * 1024 * 1024;

/** The entries at these positions, in the order given, as far as one reply has room. */
export function readEntries(sql: Sql, positions: readonly number[]): Stored[] {
  const entries: Stored[] = [];
  const query = "SELECT seq, entries.id, body FROM json_each(?) AS wanted CROSS JOIN entries ON seq = wanted.value";
  // Each round asks for as many as the ones so far suggest will fit.
  for (let at = 0, size = 0, step = 8; at < positions.length && size < mostCharacters; ) {
    const wanted = positions.slice(at, at + step);
    for (const [seq, id, body] of sql.rows<[number, string, string]>(query, JSON.stringify(wanted))) {
      entries.push({ seq, id, body: fromStored(body) });
      size += body.length;
    }
    at += step;
    step = Math.max(1, Math.min(64, Math.floor(((mostCharacters - size) * at) / (size + 1))));
  }
  return entries;
}

export function withoutPosition({ id, body }: Stored): Entry {
  return { id, body };
}
