import type { HistoryLimits, Page, PageQuery } from "@bridge-harness/core";
import type { Sql } from "./database.ts";
import { readEntries, withoutPosition } from "./entries.ts";

const indexSlice = 200;
const forgetSlice = 500;
/** A sender that is retrying must still find its id. */
const repeatWindowMs = 2 * 60 * 1000;
const dayMs = 24 * 60 * 60 * 1000;

const range = "seq > ?1 AND seq <= ?2";
const bodyBytes = "octet_length(body)";

/**
 * The log: paging, its two indexes, and retention. Indexing is done behind the writes, so a send never pays for it.
 * History is the entries above a floor. Below it, only unread mail is kept.
 */
export class HistoryStore {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  get newest(): number {
    return this.#sql.number("SELECT max(seq) FROM entries");
  }

  /** Indexes a few more entries, up to position `through`. False if there were none. */
  indexSome(through: number): boolean {
    const sql = this.#sql;
    const from = sql.number("SELECT indexed_to FROM history");
    if (from >= through) return false;
    const to = Math.min(through, from + indexSlice);
    sql.write(
      `INSERT OR IGNORE INTO tags SELECT value, seq FROM entries, json_each(entries.tags) WHERE ${range}`,
      from,
      to,
    );
    sql.write(
      `INSERT INTO words (rowid, text) SELECT seq, unindexed FROM entries WHERE ${range} AND unindexed NOT NULL`,
      from,
      to,
    );
    sql.write(`UPDATE entries SET unindexed = NULL WHERE ${range} AND unindexed NOT NULL`, from, to);
    const added = `(SELECT total(${bodyBytes}) FROM entries WHERE ${range})`;
    sql.write(`UPDATE history SET indexed_to = ?2, bytes = bytes + ${added}`, from, to);
    return true;
  }

  /** With tags or search, it sees only what has been indexed. */
  page(query: PageQuery): Page {
    const limit = Math.max(1, Math.min(query.limit, 1000));
    const positions = this.#positions(query, Number(query.before) || Number.MAX_SAFE_INTEGER, limit + 1);
    const entries = readEntries(this.#sql, positions.slice(0, limit));
    const next = positions.length > entries.length ? entries.at(-1)?.seq : undefined;
    return { entries: entries.map(withoutPosition), next: next?.toString() };
  }

  /** Takes a few of the oldest entries that are past a limit out of history. False if there were none. */
  forgetSome({ historyDays, historyBytes }: HistoryLimits): boolean {
    const sql = this.#sql;
    const [[floor, indexed, kept] = [0, 0, 0]] = sql.rows<[number, number, number]>("SELECT * FROM history");
    const query = `SELECT seq, at, ${bodyBytes} FROM entries WHERE ${range} ORDER BY seq LIMIT ${forgetSlice}`;
    let [to, bytes] = [floor, kept];
    for (const [seq, at, size] of sql.rows<[number, number, number]>(query, floor, indexed)) {
      if (bytes <= historyBytes && at >= Date.now() - historyDays * dayMs) break;
      [to, bytes] = [seq, bytes - size];
    }
    if (to === floor) return false;
    const tagged = `SELECT value, seq FROM entries, json_each(entries.tags) WHERE ${range}`;
    sql.write(`DELETE FROM tags WHERE (tag, seq) IN (${tagged})`, floor, to);
    sql.write(`DELETE FROM words WHERE rowid IN (SELECT seq FROM entries WHERE ${range})`, floor, to);
    sql.write("UPDATE history SET floor = ?, bytes = ?", to, bytes);
    return true;
  }

  /** Deletes a few entries that are in neither history nor a mailbox. False if there were none. */
  deleteSome(): boolean {
    const sql = this.#sql;
    // The newest entry stays, or SQLite would give its position out again.
    const spent = sql.rows<[number]>(
      `SELECT seq FROM entries WHERE seq <= (SELECT floor FROM history) AND seq < ?
       AND seq NOT IN (SELECT seq FROM mail) LIMIT ${forgetSlice}`,
      this.newest,
    );
    if (spent.length === 0) return false;
    const [listed, list] = ["seq IN (SELECT value FROM json_each(?))", JSON.stringify(spent.flat())];
    sql.write(`INSERT OR IGNORE INTO forgotten SELECT id, at FROM entries WHERE ${listed}`, list);
    sql.write("DELETE FROM forgotten WHERE at < ?", Date.now() - repeatWindowMs);
    sql.write(`DELETE FROM entries WHERE ${listed}`, list);
    return true;
  }

  #positions({ tags, search }: PageQuery, before: number, limit: number): number[] {
    const tagList = tags && JSON.stringify(tags.map((tag) => JSON.stringify(tag)));
    const match = trigrams(search ?? []);
    const find = (query: string, ...values: string[]): number[] =>
      this.#sql.rows<[number]>(`${query} ORDER BY 1 DESC LIMIT ?2`, before, limit, ...values).flat();
    const anyTag = "tag IN (SELECT value FROM json_each(?3))";
    if (match && tagList) {
      const tagged = `EXISTS (SELECT 1 FROM tags WHERE ${anyTag} AND seq = words.rowid)`;
      return find(`SELECT rowid FROM words WHERE words MATCH ?4 AND rowid < ?1 AND ${tagged}`, tagList, match);
    }
    if (match) return find("SELECT rowid FROM words WHERE words MATCH ?3 AND rowid < ?1", match);
    // One tag is read straight off the index, however many entries have it.
    if (tags?.length === 1) return find("SELECT seq FROM tags WHERE tag = ?3 AND seq < ?1", JSON.stringify(tags[0]));
    if (tagList) return find(`SELECT DISTINCT seq FROM tags WHERE ${anyTag} AND seq < ?1`, tagList);
    return find("SELECT seq FROM entries WHERE seq < ?1 AND seq > (SELECT floor FROM history)");
  }
}

/** An FTS query for texts that hold every three-letter run of these words: a few too many, which the core weeds out. */
function trigrams(words: readonly string[]): string {
  const runs = new Set<string>();
  for (const word of words.slice(0, 20)) {
    const letters = [...word.slice(0, 100).toLowerCase().replaceAll("\0", " ")];
    for (let at = 0; at + 3 <= letters.length; at++) runs.add(letters.slice(at, at + 3).join(""));
  }
  return [...runs].map((run) => `"${run.replaceAll('"', '""')}"`).join(" AND ");
}
