import { loadSettings } from "@bridge-harness/connect/internal";
import { type Bridge, BridgeError } from "@bridge-harness/core";
import type { Grouping, Standing } from "@bridge-harness/usage/internal";
import { type Command, Option } from "commander";
import { print, printJson, table } from "../output.ts";
import { asPerson, observing, refuseInAgentShell } from "../session.ts";
import { pastTime } from "../times.ts";

interface Flags {
  since?: number;
  json?: boolean;
}

const usage = (): Promise<typeof import("@bridge-harness/usage/internal")> => import("@bridge-harness/usage/internal");
const sinceHelp = "such as 8h, 2d, 22:00, yesterday or 2026-03-01";

export function addUsageCommands(program: Command): void {
  program
    .command("report")
    .description("show what landed in this repository, what did not and why, what it cost, and what to do next")
    .option("--since <time>", `${sinceHelp} (default: 24h)`, pastTime)
    .addOption(new Option("--format <format>").choices(["text", "markdown", "json"]).default("text"))
    .addOption(new Option("--json", "print one JSON object").conflicts("format"))
    .action((flags: Flags & { format: string }) => observing((bridge) => report(bridge, flags)));

  program
    .command("usage")
    .description("show the tokens and dollars that agents have spent")
    .addOption(new Option("--by <what>").choices(["agent", "task", "model", "day"]).default("agent"))
    .option("--since <time>", `${sinceHelp} (default: all of the last 90 days)`, pastTime)
    .option("--json", "print one JSON array")
    .action((flags: Flags & { by: Grouping }) => observing((bridge) => showUsage(bridge, flags)));

  program
    .command("budget")
    .description("show the budgets, or set or raise one")
    .argument("[name]", "an agent, a worker, or team:NAME")
    .argument("[amount...]", "the whole new limit, such as 20 dollars or 2m tokens, or none")
    .option("--reset", "count from nothing again")
    .option("--json", "print one JSON array")
    .action(budget);
}

async function report(bridge: Bridge, { since, json, format }: Flags & { format: string }): Promise<void> {
  const [{ readReport }, { reportMarkdown, reportText, timeText }] = await Promise.all([
    import("@bridge-harness/teams/internal"),
    usage(),
  ]);
  const found = await readReport(bridge, process.env, { cwd: process.cwd(), since });
  if (json || format === "json") return printJson(found);
  await print(format === "markdown" ? reportMarkdown(found) : `Since ${timeText(found.since)}\n${reportText(found)}`);
}

async function showUsage(bridge: Bridge, { by, since, json }: Flags & { by: Grouping }): Promise<void> {
  const { estimateNote, figureText, readBudgets, readQuotas, readUsage, timeText, totalOf } = await usage();
  const { prices } = loadSettings(process.env);
  const rows = await readUsage(bridge, by, { since, prices });
  if (json) return printJson(rows);
  const [budgets, quotas] = await Promise.all([readBudgets(bridge, prices), readQuotas(bridge)]);
  const areMixed = new Set(rows.flatMap(({ repository }) => repository ?? [])).size > 1;
  const named = rows.map((row) => ({
    ...row,
    name: `${row[by] ?? (by === "task" ? "(no task)" : "(unknown)")}${areMixed && row.repository ? ` in ${row.repository}` : ""}`,
  }));
  const figures = ["inputTokens", "cachedTokens", "outputTokens", "dollars"] as const;
  const cells = [...named, ...(rows.length > 1 ? [{ name: "(all)", ...totalOf(rows) }] : [])].map((row) => [
    row.name,
    ...figures.map((figure) => figureText(row, figure)),
  ]);
  const allowances = quotas.map(({ agent, window, usedPercent, resetsAt }) => [
    agent,
    `${Math.round(usedPercent)}% of ${window}`,
    resetsAt ? timeText(resetsAt) : "unknown",
  ]);
  const parts = [
    rows.length > 0
      ? `${table([[by.toUpperCase(), "INPUT", "CACHED", "OUTPUT", "DOLLARS"], ...cells])}\nInput includes cached tokens. ${estimateNote}`
      : `No request has been counted${since === undefined ? "" : " in that time"}.`,
    quotas.length > 0 && table([["SUBSCRIPTION OF", "USED", "RESETS"], ...allowances]),
    budgets.length > 0 && (await budgetTable(budgets)),
  ];
  await print(parts.filter(Boolean).join("\n\n"));
}

async function budget(name: string | undefined, words: string[], flags: Flags & { reset?: boolean }): Promise<void> {
  const { findBudget, readBudgets, setBudget, stopsWork } = await usage();
  const show = async (budgets: readonly Standing[], none: string): Promise<void> =>
    flags.json ? printJson(budgets) : print(budgets.length > 0 ? await budgetTable(budgets) : none);
  const typed = words.join(" ");
  if (name === undefined && flags.reset) {
    throw new BridgeError("INVALID_INPUT", "--reset needs the name of an agent or a team.");
  }
  if (name === undefined) {
    return observing(async (bridge) =>
      show(
        await readBudgets(bridge, loadSettings(process.env).prices),
        "There is no budget. Set one with `bridge-harness budget NAME AMOUNT`.",
      ),
    );
  }
  if (words.length === 0 && !flags.reset) {
    return asPerson({ sendOnly: true }, async (agent) =>
      show([(await findBudget(agent, name)) ?? []].flat(), `${name} has no budget.`),
    );
  }
  await refuseInAgentShell("budget NAME AMOUNT");
  await asPerson({ sendOnly: true }, async (person) => {
    const limit = words.length === 0 ? undefined : typed.trim().toLowerCase() === "none" ? null : typed;
    const standing = await setBudget(person, name, { limit, reset: flags.reset });
    await show(standing ? [standing] : [], `${name} has no budget now.`);
    if (standing && stopsWork(standing) && !flags.json) await print("No turn starts under it.");
  });
}

async function budgetTable(budgets: readonly Standing[]): Promise<string> {
  const { ownerOf, standingText } = await usage();
  return table([["BUDGET OF", "SPENT"], ...budgets.map((each) => [ownerOf(each), standingText(each)])]);
}
