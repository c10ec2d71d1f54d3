import { loadSettings } from "@bridge-harness/connect/internal";
import type { Bridge } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";
import type { Task } from "@bridge-harness/tasks";
import {
  costText,
  ownerOf,
  readUsage,
  type Spending,
  type Standing,
  setBudget,
  standingText,
  stopsWork,
  withUsage,
} from "@bridge-harness/usage/internal";
import type { Person } from "./person.ts";
import type { Budget, Chart } from "./protocol.ts";

const hourMs = 3_600_000;
const dayMs = 24 * hourMs;
const mostDays = 90;

/** By id, for those that a request was counted for. */
export async function costsOf(bridge: Bridge, env: NodeJS.ProcessEnv, tasks: Task[]): Promise<Record<string, string>> {
  const costed = await withUsage(bridge, tasks, loadSettings(env).prices);
  return Object.fromEntries(costed.flatMap(({ id, usage }) => (usage ? [[id, costText(usage)]] : [])));
}

/** It covers a day at least. It is in dollars, unless some request has no price. */
export async function chartOf(
  bridge: Bridge,
  env: NodeJS.ProcessEnv,
  repository: string,
  from: number,
): Promise<Chart> {
  const now = Date.now();
  const by = now - from > 3 * dayMs ? "day" : "hour";
  const start = new Date(Math.max(now - mostDays * dayMs, Math.min(from, now - dayMs)));
  start.setHours(by === "day" ? 0 : start.getHours(), 0, 0, 0);
  const rows = await readUsage(bridge, by, { repository, since: start.getTime(), prices: loadSettings(env).prices });
  const isPriced = rows.every(({ dollars }) => dollars !== null);
  const barOf = (row: Spending): Pick<Chart["bars"][number], "amount" | "text"> => ({
    amount: (isPriced ? row.dollars : (row.inputTokens ?? 0) + (row.outputTokens ?? 0)) ?? 0,
    text: costText(isPriced ? row : { ...row, dollars: null, atLeast: undefined }),
  });
  const bars: Chart["bars"][number][] = [];
  for (
    const at = start;
    at.getTime() <= now;
    by === "day" ? at.setDate(at.getDate() + 1) : at.setHours(at.getHours() + 1)
  ) {
    const local = at.toLocaleString("sv");
    const row = rows.find((each) => local.startsWith(`${each[by]}`));
    bars.push({ at: at.getTime(), ...(row ? barOf(row) : { amount: 0 }) });
  }
  return { by, bars };
}

export function budgetOf(standing: Standing): Budget {
  const { id, share } = standing;
  return { id, share, owner: printable(ownerOf(standing)), text: standingText(standing) };
}

/** `limit` is as the person typed it. Resolves with how the budget then stands. */
export async function raiseBudget(person: Person, id: string, limit: string): Promise<string | undefined> {
  // Only the home's own person can sign a budget, whatever name they write under.
  const agent = await person.connect({}, true);
  const standing = await setBudget(agent, id, { limit }).finally(() => agent.close());
  if (!standing) return undefined;
  const { owner, text } = budgetOf(standing);
  return `Budget of ${owner}: ${text}.${stopsWork(standing) ? " No turn starts under it." : ""}`;
}
