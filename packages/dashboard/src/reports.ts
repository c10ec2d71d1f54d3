import { join } from "node:path";
import type { Bridge } from "@bridge-harness/core";
import { bridgeHome, printable } from "@bridge-harness/system";
import { readStored, saveFileSync } from "@bridge-harness/system/files";
import { type Format, toStored } from "@bridge-harness/system/json";
import { readReport } from "@bridge-harness/teams/internal";
import { costText, delayItems, estimateNote, type Spending, spendingText } from "@bridge-harness/usage/internal";
import * as z from "zod/mini";
import type { Calls, ShownReport } from "./protocol.ts";
import { budgetOf, chartOf } from "./spending.ts";

const dayMs = 24 * 3_600_000;
const mostTasks = 50;

/** When the person last saw each repository's report. It is in their home, so that their phone and their desk agree. */
const looks: Format<{ readonly at: Record<string, number> }> = {
  schema: z.object({ at: z.record(z.string(), z.number()) }),
};
const looksFile = (env: NodeJS.ProcessEnv): string => join(bridgeHome(env), "last-looked.json");
const readLooks = (env: NodeJS.ProcessEnv): Map<string, number> =>
  new Map(Object.entries(readStored(looks, looksFile(env))?.at ?? {}));

export function noteLook(env: NodeJS.ProcessEnv, { repository, until }: Calls["looked"]["input"]): void {
  const all = readLooks(env);
  all.set(repository, Math.max(all.get(repository) ?? 0, Math.min(until, Date.now())));
  saveFileSync(looksFile(env), toStored(looks, { at: Object.fromEntries(all) }), { fsync: false });
}

/** `bridge-harness report`, wherever the dashboard was started. */
export async function reportOf(
  bridge: Bridge,
  env: NodeJS.ProcessEnv,
  query: Calls["report"]["input"],
): Promise<ShownReport> {
  const until = Date.now();
  const { repository, since = readLooks(env).get(repository) ?? until - dayMs } = query;
  const [cwd = process.cwd()] = (await import("@bridge-harness/landing")).checkoutsOf(repository, env);
  const [report, chart] = await Promise.all([
    readReport(bridge, env, { cwd, repository, since }),
    chartOf(bridge, env, repository, since),
  ]);
  const { landed, notLanded, agents, usage } = report;
  const shown = <Task extends { readonly title: string; readonly usage?: Spending }>(task: Task) => ({
    ...task,
    title: printable(task.title),
    cost: task.usage && costText(task.usage),
  });
  return {
    repository,
    since,
    until,
    landed: {
      count: landed.length,
      tasks: landed
        .slice(-mostTasks)
        .reverse()
        .map((task) => ({ ...shown(task), notes: task.notes.map((note) => printable(note)) })),
    },
    notLanded: {
      count: notLanded.length,
      tasks: [...notLanded]
        .sort((a, b) => Number(Boolean(b.why)) - Number(Boolean(a.why)))
        .slice(0, mostTasks)
        .map((task) => ({ ...shown(task), why: task.why && printable(task.why) })),
    },
    branches: report.branches,
    delays: delayItems(report).map((item) => printable(item)),
    cost: agents.length > 0 ? costText(usage) : undefined,
    agents: agents.map((row) => ({ name: printable(`${row.agent}`), spent: spendingText(row) })),
    estimateNote,
    budgets: report.budgets.map(budgetOf),
    chart,
  };
}
