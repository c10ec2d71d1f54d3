// What was spent, as anyone on the bridge can read it.
import type { Bridge, RosterEntry } from "@bridge-harness/core";
import type { Task } from "@bridge-harness/tasks";
import { accountSchema, dayMs, daySchema, type Minute, type Sheet, sheetSchema, tablesOf } from "../counts/records.ts";
import type { Quota } from "../counts/request.ts";
import type { Tally } from "../counts/tally.ts";
import { type OwnPrices, Prices } from "./prices.ts";
import { type Spending, Total } from "./spending.ts";

export type Grouping = "agent" | "task" | "model" | "day" | "hour";

export interface UsageQuery {
  /** In milliseconds since 1970, and exact to a minute. Default: all that is kept. */
  readonly since?: number;
  /** Only the agents of this repository, and of this team. */
  readonly repository?: string;
  readonly team?: string;
  readonly prices?: OwnPrices;
}

/** It has the one field that it is grouped by, which is `null` for requests with no task or no known model. */
export type UsageRow = Partial<Record<Grouping, string | null>> & { readonly repository?: string } & Spending;

export interface Entry {
  readonly sheet: Sheet;
  readonly minute: Minute;
  readonly tally: Tally;
  readonly dollars: number | undefined;
}

/** The hosts of agents that run no model. */
const modelless = ["human", "cli", "program", "supervisor"];

/** Calls `visit` with everything that was counted, holding one day in memory at a time. */
export async function eachEntry(bridge: Bridge, query: UsageQuery, visit: (entry: Entry) => void): Promise<void> {
  const { since = 0, repository, team } = query;
  const tables = tablesOf(bridge);
  const prices = new Prices(query.prices);
  for (const { day } of await tables("day", daySchema).list()) {
    if ((day + 1) * dayMs <= since) continue;
    for (const sheet of await tables("sheet", sheetSchema).list([`${day}`])) {
      if (!isWanted({ repository: sheet.repository, team: sheet.account.team }, { repository, team })) continue;
      const minutes = sheet.minutes.filter(({ at }) => at >= since);
      await prices.prepare(minutes.flatMap(({ tallies }) => tallies));
      for (const minute of minutes) {
        for (const tally of minute.tallies)
          visit({ sheet, minute, tally, dollars: prices.dollarsOf(tally, minute.at) });
      }
    }
  }
}

/** By agent it also lists those on the roster that spent nothing, and as unknown those that nothing counts. */
export async function readUsage(bridge: Bridge, by: Grouping, query: UsageQuery = {}): Promise<UsageRow[]> {
  const groups = new Map<string, { readonly label: Omit<UsageRow, keyof Spending>; readonly total: Total }>();
  const totalOf = (name: string | undefined, repository?: string): Total => {
    const key = `${repository} ${name ?? ""}`;
    const group = groups.get(key) ?? { label: { [by]: name ?? null, repository }, total: new Total() };
    groups.set(key, group);
    return group.total;
  };
  const nameOf = namer(by);
  await eachEntry(bridge, query, (entry) => {
    const repository = by === "task" ? entry.minute.task?.repository : undefined;
    totalOf(nameOf(entry), repository).add(entry.tally, entry.dollars);
  });
  for (const { name, isCounted } of by === "agent" ? await agentsOf(bridge, query) : []) {
    const total = totalOf(name);
    if (!isCounted) total.add({}, undefined);
  }
  return [...groups]
    .sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true }))
    .map(([, { label, total }]) => ({ ...label, ...total.spending }));
}

/** Gives each task that has been worked on its `usage`: that of all its holders and reviewers, in every round. */
export async function withUsage<T extends Task>(
  bridge: Bridge,
  tasks: readonly T[],
  prices?: OwnPrices,
): Promise<(T & { readonly usage?: Spending })[]> {
  const keyOf = ({ repository, id }: Pick<Task, "repository" | "id">): string => `${repository} ${id}`;
  const begun = new Map(tasks.map((task) => [keyOf(task), task.createdAt - clockSlackMs]));
  const since = tasks.reduce((first, { createdAt }) => Math.min(first, createdAt - clockSlackMs), Infinity);
  const totals = new Map<string, Total>();
  await eachEntry(bridge, { since, prices }, ({ minute: { task, at }, tally, dollars }) => {
    // An id that a person chose may have been that of an earlier task.
    if (!task || at < (begun.get(keyOf(task)) ?? Infinity)) return;
    const total = totals.get(keyOf(task)) ?? new Total();
    totals.set(keyOf(task), total);
    total.add(tally, dollars);
  });
  return tasks.map((task) => ({ ...task, usage: totals.get(keyOf(task))?.spending }));
}

/** A request has its machine's time, and a task the bridge's. */
const clockSlackMs = dayMs;

/** What the hosts of the agents on the roster last said of their subscriptions. Windows that are over are left out. */
export async function readQuotas(bridge: Bridge): Promise<(Quota & { readonly agent: string })[]> {
  const [roster, accounts] = await Promise.all([bridge.agents(), tablesOf(bridge)("account", accountSchema).list()]);
  return roster.flatMap(({ id, name }) =>
    (accounts.find(({ agent }) => agent === id)?.quota ?? [])
      .filter(({ resetsAt = Infinity }) => resetsAt > Date.now())
      .map((quota) => ({ agent: name, ...quota })),
  );
}

/** The agents on the roster that run a model on this bridge. */
async function agentsOf(bridge: Bridge, query: UsageQuery): Promise<{ name: string; isCounted: boolean }[]> {
  const [roster, accounts] = await Promise.all([bridge.agents(), tablesOf(bridge)("account", accountSchema).list()]);
  const counted = new Set(accounts.map(({ agent }) => agent));
  const runsModel = ({ id, host, origin, temporary, starting }: RosterEntry): boolean =>
    counted.has(id) || !(origin || temporary || starting || modelless.includes(host));
  return roster
    .filter((agent) => runsModel(agent) && isWanted(agent, query))
    .filter(({ status, seenAt }) => status !== "offline" || seenAt >= (query.since ?? 0))
    .map(({ id, name }) => ({ name, isCounted: counted.has(id) }));
}

type Place = Pick<UsageQuery, "repository" | "team">;

function isWanted(agent: Place, { repository, team }: Place): boolean {
  return (!repository || agent.repository === repository) && (!team || agent.team === team);
}

function namer(by: Grouping): (entry: Entry) => string | undefined {
  if (by === "agent") return ({ sheet }) => sheet.name;
  if (by === "task") return ({ minute }) => minute.task?.id;
  if (by === "model") return ({ tally }) => tally.model;
  // Formatting a date is slow, and every time zone is a whole number of quarter hours from UTC.
  const quarters = new Map<number, string>();
  return ({ minute }) => {
    const quarter = Math.floor(minute.at / 900_000);
    const time = quarters.get(quarter) ?? new Date(minute.at).toLocaleString("sv");
    quarters.set(quarter, time);
    return by === "day" ? time.slice(0, 10) : `${time.slice(0, 13)}:00`;
  };
}
