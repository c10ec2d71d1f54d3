import type { FeatureContext, FeatureRecords } from "@bridge-harness/core";
import pLimit from "p-limit";
import QuickLRU from "quick-lru";
import {
  type Account,
  accountKey,
  accountSchema,
  type Counted,
  dayMs,
  dayOf,
  daySchema,
  hourKey,
  hourMs,
  keptDays,
  type Sheet,
  sheetSchema,
  type TaskName,
} from "./records.ts";
import type { ModelRequest, Quota } from "./request.ts";
import { digestOf, entered, hasCounted } from "./sheet.ts";
import { tallyOf } from "./tally.ts";

/** A host may write of one request several times, this far apart, and so in two hours. */
const longestRequestMs = 15 * 60_000;

/** One agent's counts on the broker. A call that fails has lost nothing if it is made again. */
export class Books {
  readonly #context: FeatureContext;
  readonly #sheets: FeatureRecords<Sheet>;
  readonly #accounts: FeatureRecords<Account>;
  readonly #oneAtATime = pLimit(1);
  /** By hour, every agent's. A fork of a conversation has the requests of the agent that it was forked from. */
  readonly #known = new QuickLRU<number, readonly Sheet[]>({ maxSize: 4 });
  #account: Account | undefined;
  #savedRevision = -1;

  constructor(context: FeatureContext) {
    this.#context = context;
    this.#sheets = context.records("sheet", sheetSchema);
    this.#accounts = context.records("account", accountSchema);
  }

  /** The agent's account, which it may have yet to save. */
  account(): Promise<Account> {
    return this.#oneAtATime(() => this.#open());
  }

  count(requests: readonly ModelRequest[], taskAt: (time: number) => TaskName | undefined): Promise<void> {
    const now = Date.now();
    const byHour = new Map<number, Counted[]>();
    for (const request of requests) {
      const at = request.at <= now + dayMs ? request.at : now;
      if (at < now - keptDays * dayMs) continue;
      const hour = Math.floor(at / hourMs);
      const counted = byHour.get(hour) ?? [];
      counted.push({ digest: digestOf(request.id), at, task: taskAt(at), tally: tallyOf(request) });
      byHour.set(hour, counted);
    }
    return this.#oneAtATime(async () => {
      await this.#open();
      for (const [hour, counted] of byHour) await this.#enter(hour, counted);
      await this.#save();
    });
  }

  noteQuota(quota: readonly Quota[]): Promise<void> {
    return this.#oneAtATime(async () => {
      const account = await this.#open();
      const told = quota.map(({ window, usedPercent, resetsAt }) => ({ window, usedPercent, resetsAt }));
      if (JSON.stringify(told) === JSON.stringify(account.quota ?? [])) return;
      this.#account = { ...account, revision: account.revision + 1, quota: told };
      await this.#save();
    });
  }

  async #open(): Promise<Account> {
    await this.#context.activity.ready();
    const { id: agent, team, name, project } = this.#context.self();
    if (this.#account?.agent === agent) return this.#account;
    const saved = await this.#accounts.get(accountKey({ team, agent }));
    this.#known.clear();
    this.#savedRevision = saved?.revision ?? -1;
    this.#account = saved ?? { agent, team, name, project, revision: 0, tallies: [], at: this.#context.now() };
    return this.#account;
  }

  async #save(): Promise<void> {
    const account = await this.#open();
    if (account.revision === this.#savedRevision) return;
    await this.#accounts.put(accountKey(account), { ...account, at: this.#context.now() });
    this.#savedRevision = account.revision;
  }

  async #enter(hour: number, requests: readonly Counted[]): Promise<void> {
    const { agent } = await this.#open();
    const isEarly = requests.some(({ at }) => at - hour * hourMs < longestRequestMs);
    const previous = isEarly ? await this.#sheetsOf(hour - 1) : [];
    const nearby = [...previous, ...(await this.#sheetsOf(hour))];
    const homeOf = ({ digest }: Counted): Pick<Sheet, "hour" | "agent"> =>
      nearby.find((sheet) => hasCounted(sheet, digest)) ?? { hour, agent };
    for (const each of [hour - 1, hour]) {
      const own = requests.filter((request) => homeOf(request).hour === each && homeOf(request).agent === agent);
      if (own.length > 0) await this.#write(each, own);
    }
  }

  async #write(hour: number, requests: readonly Counted[]): Promise<void> {
    const sheets = await this.#sheetsOf(hour);
    const account = await this.#open();
    const { agent } = account;
    const stored = sheets.find((sheet) => sheet.agent === agent);
    const { name, repository } = this.#context.self();
    const before: Sheet = { hour, agent, minutes: [], digests: "", latest: [], ...stored, name, repository, account };
    const sheet = requests.reduce(entered, before);
    if (sheet === before) return;
    const day = dayOf(hour);
    // If a write is left in doubt, the hour is read again.
    this.#known.delete(hour);
    if (!stored) await this.#context.records("day", daySchema).put([`${day}`], { day });
    await this.#sheets.put([...hourKey(hour), agent], sheet);
    this.#known.set(hour, [...sheets.filter((each) => each !== stored), sheet]);
    this.#account = sheet.account;
  }

  async #sheetsOf(hour: number): Promise<readonly Sheet[]> {
    const sheets = this.#known.get(hour) ?? (await this.#sheets.list(hourKey(hour)));
    const account = await this.#open();
    const copy = sheets.find(({ agent }) => agent === account.agent)?.account;
    if (copy && copy.team === account.team && copy.revision > account.revision) this.#account = copy;
    this.#known.set(hour, sheets);
    return sheets;
  }
}
