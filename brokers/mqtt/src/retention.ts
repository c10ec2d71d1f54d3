import { defaultLimits, type HistoryLimits, type Retention } from "@bridge-harness/core/internal";
import * as z from "zod/mini";
import { type Clock, hourOf, secondsPerDay } from "./clock.ts";
import type { Link } from "./link.ts";
import { readSegments } from "./log-index.ts";
import type { Reader } from "./reader.ts";
import { newestOnly } from "./replays.ts";
import { decodeJson } from "./stored.ts";
import { topics } from "./topics.ts";

const positive = z.number().check(z.positive());
const Stored = z.object({ historyDays: positive, historyBytes: positive });

/** The share of `historyBytes` that a trim leaves in use. The rest is for what is written before the next one. */
export const keptShare = 0.85;

/** The bridge's history limits: one retained record, which every connection follows. */
export class StoredRetention implements Retention {
  readonly #link: Link;
  readonly #reader: Reader;
  readonly #clock: Clock;
  readonly #own: HistoryLimits;
  #stored: HistoryLimits | undefined;

  constructor(link: Link, reader: Reader, clock: Clock, own: HistoryLimits) {
    this.#link = link;
    this.#reader = reader;
    this.#clock = clock;
    this.#own = own;
  }

  /** Costs no round trip. It is a guess while the bridge has no record, so nothing may be deleted by it. */
  get current(): HistoryLimits {
    return this.#stored ?? defaultLimits;
  }

  /** Entries up to this stamp are too old to keep. */
  earliestStamp(): number {
    if (!this.#stored || !this.#clock.shared) return 0;
    return this.#clock.now() - this.#stored.historyDays * secondsPerDay * 1e6;
  }

  async follow(): Promise<void> {
    const adopt = newestOnly(({ payload }) => {
      this.#stored = decodeJson(Stored, payload);
    });
    await this.#link.subscribe([topics.retention], true, adopt);
  }

  async get(): Promise<HistoryLimits> {
    await this.#link.barrier();
    if (!this.#stored) await this.setIfAbsent(await this.#wideEnough());
    return this.current;
  }

  async set({ historyDays, historyBytes }: HistoryLimits): Promise<void> {
    const record = JSON.stringify({ historyDays, historyBytes });
    await Promise.all([this.#link.put(topics.retention, record), this.#link.barrier()]);
  }

  async setIfAbsent(limits: HistoryLimits): Promise<void> {
    if (!this.#stored) await this.set(limits);
  }

  /** A bridge of the first format may have no limits stored. It gets ones that keep all the history that it has. */
  async #wideEnough(): Promise<HistoryLimits> {
    const segments = await readSegments(this.#reader, "+");
    const thisHour = hourOf(this.#clock.now());
    const days = segments.reduce((most, { hour }) => Math.max(most, (thisHour + 1 - hour) / 24), 0);
    const bytes = segments.reduce((sum, segment) => sum + segment.bytes, 0) / keptShare;
    return {
      historyDays: Math.max(defaultLimits.historyDays, this.#own.historyDays, Math.ceil(days)),
      historyBytes: Math.max(defaultLimits.historyBytes, this.#own.historyBytes, Math.ceil(bytes)),
    };
  }
}
