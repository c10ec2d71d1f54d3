import { personOf, unknownSettings } from "@bridge-harness/connect/internal";
import type { Attention, Need, RosterEntry } from "@bridge-harness/core";
import { describeRequest, describeWait } from "@bridge-harness/core/internal";
import { describeTask } from "@bridge-harness/kit/internal";
import { duration, messageOf, quote } from "@bridge-harness/system";
import type { Task } from "@bridge-harness/tasks";
import type { Command } from "commander";
import { inAgentShell } from "../agent-shell.ts";
import { print, printJson, table } from "../output.ts";
import { observing } from "../session.ts";
import { describeShare, sharesOfHome } from "../shares.ts";
import { tasksHere } from "./task.ts";

const mostShown = 20;
const noText = { title: "", details: undefined, result: null, note: undefined, attachments: [], resultAttachments: [] };

const headings: Record<Need["kind"], string> = {
  mail: "Waiting for you",
  request: "Waiting for you",
  dialog: "Waiting for you",
  "held-mail": "Waiting for you",
  review: "Waiting for you",
  landing: "Waiting for you",
  "failed-turn": "Failed",
  "failed-request": "Failed",
  "failed-task": "Failed",
  "stuck-task": "Stuck",
  silent: "Stuck",
  "stuck-mail": "Stuck",
  stopped: "Stuck",
  budget: "Budgets",
  finished: "Finished",
  "loop-limit": "Stuck",
};

export function addStatusCommands(program: Command): void {
  program
    .command("status")
    .description("show what waits for you, what failed or is stuck, and who is doing what; it takes no mail")
    .option("--json", "print one JSON object")
    .action(({ json }: { json?: boolean }) =>
      observing(async (bridge) => {
        const found = await bridge.attention(personOf(process.env).id);
        const forModel = await inAgentShell(process.env);
        const { active, ...attention } = forModel ? withoutText(found) : found;
        const problems: string[] = [];
        const part = <T>(name: string, reading: Promise<T[]>): Promise<T[]> =>
          reading.catch((error: unknown) => {
            problems.push(`${name} cannot be shown: ${messageOf(error)}`);
            return [];
          });
        const tasks = (await part("Tasks", tasksHere(bridge))).map((task) =>
          forModel ? { ...task, ...noText } : task,
        );
        const shares = await part("Shares", sharesOfHome());
        problems.push(...(await part("Settings", unknownSettings(process.env))));
        const isCalm = attention.needs.length + problems.length === 0 && !shares.some(({ danger }) => danger);
        const text = [
          ...(isCalm ? ["Nothing needs you."] : section("Problems", problems)),
          ...report(attention, tasks),
          ...section("Shares", shares.map(describeShare)),
        ].join("\n\n");
        const extras = { ...(shares.length > 0 && { shares }), ...(problems.length > 0 && { problems }) };
        await (json ? printJson({ ...attention, tasks, ...extras }) : print(text));
      }),
    );
}

/** A model gets a peer's text only in a frame, and none that was written to the person. */
function withoutText(attention: Attention): Attention {
  return {
    ...attention,
    needs: attention.needs.map((need) => ({ ...need, detail: undefined, dialog: undefined })),
    requests: attention.requests.map((request) => ({ ...request, excerpt: "" })),
  };
}

function report(
  { needs, requests, agents, pausedForAll }: Omit<Attention, "active">,
  tasks: readonly Task[],
): string[] {
  const workers = agents.filter(({ host }) => host !== "human");
  const paused = pausedForAll ? ["every agent"] : workers.filter((agent) => agent.paused).map(({ name }) => name);
  const pause = `Wakes are paused for ${paused.join(", ")}. Mail is kept until \`bridge-harness resume\`.`;
  const open = requests.map(({ id, from, to, excerpt, timestamp }) => [
    `${from.name} → ${to.name}`,
    age(timestamp),
    id,
    excerpt && quote(excerpt),
  ]);
  return [
    ...[...new Set(Object.values(headings))].flatMap((heading) =>
      section(heading, needs.filter(({ kind }) => headings[kind] === heading).map(describe)),
    ),
    ...section("Paused", paused.length > 0 ? [pause.replace(/\s+/g, " ")] : []),
    ...section("Open requests", rows(open)),
    ...board(tasks),
    ...section("Agents", rows(workers.map((agent) => [agent.name, agent.host, timeInStatus(agent), doing(agent)]))),
  ];

  function doing({ id, name, unread, failure }: RosterEntry): string {
    const askers = new Set(requests.filter(({ to }) => to.id === id).map(({ from }) => from.name));
    const asked = new Set(requests.filter(({ from }) => from.id === id).map(({ to }) => to.name));
    const held = tasks.find(({ state, assignee }) => state === "working" && assignee === name);
    return [
      describeWait(failure),
      held && `holds task ${held.id}`,
      askers.size > 0 && `owes ${[...askers].join(", ")} an answer`,
      asked.size > 0 && `waits for ${[...asked].join(", ")}`,
      unread > 0 && `${unread} unread`,
    ]
      .filter(Boolean)
      .join("; ");
  }
}

/** Counts every task, and shows those that have not ended. */
function board(tasks: readonly Task[]): string[] {
  if (tasks.length === 0) return [];
  const inState = (wanted: string): Task[] => tasks.filter(({ state }) => state === wanted);
  const states = ["working", "open", "blocked", "done", "failed", "cancelled"].filter(
    (state) => inState(state).length > 0,
  );
  const heading = `Tasks: ${states.map((state) => `${inState(state).length} ${state}`).join(", ")}`;
  const shown = ["working", "open", "blocked"].flatMap(inState);
  const cells = shown.map((task) => [task.id, age(task.since), task.title && quote(task.title), describeTask(task)]);
  return shown.length > 0 ? section(heading, rows(cells)) : [heading];
}

export function timeInStatus({ status, since }: RosterEntry): string {
  return since === undefined ? status : `${status} ${age(since)}`;
}

function age(since: number): string {
  return duration(Date.now() - since);
}

function describe({ summary, since, detail, dialog, remedy }: Need): string {
  if (dialog)
    return [`${summary} (${age(since)})`, describeRequest(dialog.request), remedy].join("\n").replaceAll("\n", "\n  ");
  return `${summary} (${age(since)})${detail ? `: ${detail}` : ""}\n  ${remedy}`;
}

function rows(cells: readonly (readonly string[])[]): string[] {
  return cells.length > 0 ? table(cells).split("\n") : [];
}

function section(heading: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const rest = items.length > mostShown ? [`and ${items.length - mostShown} more, which --json lists`] : [];
  return [[heading, ...items.slice(0, mostShown), ...rest].join("\n").replaceAll("\n", "\n  ")];
}
