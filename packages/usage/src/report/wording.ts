// The report for people: one list of sections, set as text or as Markdown.
import type { Need } from "@bridge-harness/core";
import { duration, plural } from "@bridge-harness/system";
import { ownerOf, standingText } from "../budgets/standing.ts";
import { estimateNote, figureText, type Spending, spendingText } from "../costs/spending.ts";
import type { LandedTask, OtherTask, Report } from "./report.ts";

interface Section {
  /** It ends in a colon if there are items. */
  readonly heading: string;
  /** An item's first line is the thing itself, and the others say more of it. */
  readonly items: readonly string[];
  readonly areCommands?: boolean;
}

const delayNames = { restart: "restart", limit: "usage limit", dialog: "dialog" } as const;
const mostDelays = 5;

export function reportText(report: Report): string {
  const indented = (item: string): string => `  ${item.replaceAll("\n", "\n    ")}`;
  return sectionsOf(report)
    .flatMap(({ heading, items }) => [heading, ...items.map(indented)])
    .join("\n");
}

export function reportMarkdown(report: Report): string {
  const bullet = (item: string): string =>
    `- ${item
      .split(/\r\n?|\n/)
      .filter((line) => line.trim())
      .map(escaped)
      .join("\n  - ")}`;
  const blocks = sectionsOf(report).flatMap(({ heading, items, areCommands }) => {
    if (items.length === 0) return escaped(heading);
    return [
      `## ${escaped(heading.slice(0, -1))}`,
      items.map(areCommands ? (line) => `    ${line}` : bullet).join("\n"),
    ];
  });
  return [`# Report since ${timeText(report.since)}`, ...blocks].join("\n\n");
}

export function needLine({ summary, detail, remedy }: Need): string {
  return `${summary}${detail ? ` (${detail})` : ""}. ${remedy}`;
}

export function timeText(time: number): string {
  return new Date(time).toLocaleString("sv").slice(0, -3);
}

function sectionsOf(report: Report): Section[] {
  const { landed, notLanded, rounds, usage, agents, budgets, needs, branches } = report;
  const said = (sentence: string): Section => ({ heading: sentence, items: [] });
  const list = (heading: string, items: readonly string[]): Section[] => (items.length > 0 ? [{ heading, items }] : []);
  const nothing = notLanded.length === 0 ? "Nothing landed: no task was added." : "Nothing landed.";
  const reworked = [...landed, ...notLanded].filter((task) => task.rounds > 0).length;
  const merges = branches.filter(({ ahead }) => ahead > 0).map(({ mergeCommand }) => mergeCommand);
  return [
    ...branches.flatMap(({ base, baseCheck }) =>
      baseCheck === "failed" ? said(`The check fails on ${base} itself.`) : [],
    ),
    ...(landed.length === 0 ? [said(nothing)] : []),
    ...[...new Set(landed.map(({ into }) => into))].flatMap((branch) => {
      const tasks = landed.filter(({ into }) => into === branch);
      return list(`${plural(tasks.length, "task")} landed on ${branch}:`, tasks.map(landedItem));
    }),
    ...list("Not landed:", notLanded.map(otherItem)),
    ...(rounds > 0 ? [said(`Rework: ${plural(rounds, "round")}, on ${plural(reworked, "task")}.`)] : []),
    ...list("Time lost:", delayItems(report)),
    ...list(
      "Cost:",
      agents.length === 0
        ? []
        : [
            [`In all: ${spendingText(usage)}`, ...agents.map((row) => `${row.agent}: ${spendingText(row)}`)].join("\n"),
            ...budgets.map((budget) => `Budget of ${ownerOf(budget)}: ${standingText(budget)}`),
            estimateNote,
          ],
    ),
    ...list("Still needs you:", needs.map(needLine)),
    ...list("To merge it:", merges).map((section) => ({ ...section, areCommands: true })),
  ];
}

function landedItem({ id, title, commit = "", size, rounds, usage, notes }: LandedTask): string {
  const facts = [
    size && `${plural(size.files, "file")}, +${size.added} -${size.removed}`,
    rounds > 0 && `${plural(rounds, "round")} of rework`,
    costText(usage),
  ];
  return [`${id}  ${commit.slice(0, 7)}  ${title}  (${facts.filter(Boolean).join("; ")})`, ...notes].join("\n");
}

function otherItem({ id, title, standing, why, branch, usage }: OtherTask): string {
  const more = [why, branch && `Its work is on ${branch}.`, usage && `It has used ${costText(usage)}.`];
  return [`${id}  ${title}: ${standing}`, ...more].filter(Boolean).join("\n");
}

/** In tokens where the dollars are unknown. */
export function costText(usage: Spending | undefined): string {
  if (usage && figureText(usage, "dollars") !== "unknown") return figureText(usage, "dollars");
  const { inputTokens = null, outputTokens = null } = usage ?? {};
  if (inputTokens === null || outputTokens === null) return "an unknown amount";
  return `${(inputTokens + outputTokens).toLocaleString("en")} tokens`;
}

/** A total for each kind, and its longest few. */
export function delayItems({ delays }: Report): string[] {
  return Object.entries(delayNames).flatMap(([kind, name]) => {
    const all = delays.filter((delay) => delay.kind === kind).sort((a, b) => b.lostMs - a.lostMs);
    if (all.length === 0) return [];
    const longest = all.slice(0, mostDelays).map(({ agent, since, lostMs, cause }) => {
      return `${agent.name} at ${timeText(since)}, ${lengthText(lostMs)}${cause ? `: ${cause.replace(/\s+/g, " ")}` : ""}`;
    });
    const lostMs = all.reduce((total, delay) => total + delay.lostMs, 0);
    return [`${plural(all.length, name)}: ${lengthText(lostMs)}`, ...longest].join("\n");
  });
}

/** `duration` alone would call 119 minutes an hour. */
function lengthText(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60 ? duration(ms) : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Titles and causes are peers' text, and must not become links, images or HTML. Code between backticks is inert. */
function escaped(line: string): string {
  return line
    .trim()
    .replace(/(?<![`\\])`[^`]+`(?!`)|[\\`*_[\]<>|~&$#]|:(?=\/\/)/g, (found) =>
      found.length > 1 ? found : `\\${found}`,
    )
    .replace(/^(\d*)([-+.)=])/, "$1\\$2");
}
