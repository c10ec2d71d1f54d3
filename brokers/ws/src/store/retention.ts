import type { HistoryLimits, SavedRetention } from "@bridge-harness/core";
import * as z from "zod/mini";
import { parse } from "../protocol.ts";
import { historyLimits, mostGenerous, type RetentionOffer, savedRetention } from "../retention.ts";
import type { Sql } from "./database.ts";

/** A row of `records` that no client can name: their keys are JSON arrays. */
const key = "retention";

/** `saved` is the last value that the home's settings gave each limit, by which an edit is noticed. */
const stored = z.object({ limits: historyLimits, saved: savedRetention });

const everything: HistoryLimits = { historyDays: 36_500, historyBytes: Number.MAX_SAFE_INTEGER };

/** How much history the bridge keeps. Until someone has said, it keeps everything. */
export class RetentionStore {
  readonly #sql: Sql;
  readonly #onChange: () => void;

  constructor(sql: Sql, onChange: () => void) {
    this.#sql = sql;
    this.#onChange = onChange;
  }

  get(): HistoryLimits {
    return this.#read()?.limits ?? everything;
  }

  set(limits: HistoryLimits): void {
    this.#write({ limits, saved: this.#read()?.saved ?? {} });
  }

  /** For a client on this machine. Once there is history, only an edit of the home's settings changes anything. */
  consider({ own, saved }: RetentionOffer): void {
    const before = this.#read();
    if (before) {
      if (!saved || !isLater(saved, before.saved)) return;
      const edited = (name: keyof HistoryLimits): number =>
        (saved[name] !== before.saved[name] && saved[name]) || before.limits[name];
      const limits = { historyDays: edited("historyDays"), historyBytes: edited("historyBytes") };
      // A file that is being saved is empty for a moment, and the value that then returns is no edit.
      this.#write({ limits, saved: { ...before.saved, ...saved } });
    } else if (this.#sql.number("SELECT max(seq) FROM entries") === 0) {
      this.#write({ limits: historyLimits.parse({ ...own, ...saved }), saved: saved ?? {} });
    } else if (saved) {
      // A home with history and no stored retention is of the first format, which went by each client's limits.
      this.#write({ limits: mostGenerous({ own, saved }), saved });
    }
  }

  #read(): z.infer<typeof stored> | undefined {
    const [row] = this.#sql.rows<[string]>("SELECT value FROM records WHERE key = ?", key);
    return row && parse(stored, row[0]);
  }

  #write(value: z.infer<typeof stored>): void {
    this.#sql.write("REPLACE INTO records VALUES (?, ?)", key, JSON.stringify(value));
    this.#onChange();
  }
}

/** A time in the future is from before the clock was set back, and must not block every edit until then. */
function isLater({ changedAt = 0 }: SavedRetention, { changedAt: known = 0 }: SavedRetention): boolean {
  return changedAt > known || (changedAt > 0 && known > Date.now() + 1000);
}
