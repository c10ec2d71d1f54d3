import { loadSettings } from "@bridge-harness/connect/internal";
import { type Agent, type Bridge, frameHistory } from "@bridge-harness/core/internal";
import { callTool, describeAdded, describeTask, typedEdit } from "@bridge-harness/kit/internal";
import { duration } from "@bridge-harness/system";
import { listTasks, type Task, type TaskBoard, type TaskEdit, tasks } from "@bridge-harness/tasks";
import type { Spending } from "@bridge-harness/usage/internal";
import type { Command } from "commander";
import { inAgentShell } from "../agent-shell.ts";
import { attachmentLine, attachmentsJson, attachOption, filesOf } from "../attachments.ts";
import { exitCodes } from "../exit-codes.ts";
import { interruption, positiveNumber, textOf } from "../input.ts";
import { print, printJson, table, warn } from "../output.ts";
import { asPerson, observing, peersTextWarning } from "../session.ts";

interface Flags {
  json?: boolean;
  attach?: string[];
}

interface WaitFlags extends Flags {
  wait?: boolean;
  timeout?: number;
}

interface AddFlags extends WaitFlags {
  details?: string;
  to?: string;
  after?: string[];
  id?: string;
}

export function addTaskCommands(program: Command): void {
  const task = program.command("task").description("hand out work on this repository's board, and follow it");
  const command = (name: string, description: string): Command =>
    task.command(name).description(description).option("--json", "print JSON");
  const waiting = (each: Command): Command =>
    each
      .option("--wait", "print its result once it has ended, and exit with 0 only if it is done")
      .option("--timeout <seconds>", "wait, but only this long", positiveNumber);

  waiting(command("add", "add a task; it wakes one idle agent that fits"))
    .argument("<title...>", "what to do, or - for standard input")
    .option("--details <text>", "all that its holder needs to know, or - for standard input")
    .option("--to <address>", "an agent's name, or role:NAME; default: any agent of this repository")
    .option("--after <ids...>", "tasks that must be done first; put it after the title")
    .option("--id <id>", "default: the next of t1, t2 and so on")
    .addOption(attachOption())
    .action(add);

  command("list", "show the board").action(list);

  waiting(command("show", "show one task, with its details and result"))
    .argument("<id>")
    .action((id: string, flags: WaitFlags) =>
      atBoard(async (board, agent) =>
        waits(flags) ? wait(agent, id, flags) : show(agent, await board.get(id), flags),
      ),
    );

  task
    .command("diff")
    .description("show the change that a task has landed, or is waiting to")
    .argument("<id>")
    .action((id: string) =>
      atBoard(async (board) => {
        const { taskDiff } = await import("@bridge-harness/landing");
        const diff = await taskDiff(await board.get(id), process.cwd(), process.env);
        // A file or a pipe gets the patch as it is, for `git apply`.
        if (process.stdout.isTTY || (await inAgentShell(process.env))) await print(diff);
        else process.stdout.write(diff);
      }),
    );

  command("cancel", "end a task, and tell its holder")
    .argument("<id>")
    .argument("[reason...]")
    .action((id: string, reason: string[], flags: Flags) =>
      atBoard(async (board, agent) => report(agent, await board.cancel(id, reason.join(" ")), flags)),
    );

  command("edit", "change a task that is not done")
    .argument("<id>")
    .option("--title <text>")
    .option("--details <text>", "in place of its details, or - for standard input")
    .option("--to <address>", "an agent's name, role:NAME, or * for any")
    .option("--after <ids...>", "tasks that must be done first, or none")
    .action(async (id: string, flags: Flags & TaskEdit) => {
      const changes = typedEdit({ ...flags, details: await typed([flags.details ?? ""]) });
      await atBoard(async (board, agent) => report(agent, await board.edit(id, changes), flags));
    });

  command("retry", "open a failed, cancelled or stuck task again, or follow up one that has landed")
    .argument("<id>")
    .argument("[advice...]", "is added to its details, or - for standard input")
    .action(async (id: string, words: string[], flags: Flags) => {
      const advice = await typed(words);
      await atBoard(async (board, agent) => report(agent, await board.retry(id, advice), flags));
    });

  for (const [name, description, words] of [
    ["approve", "let a task that you were asked to review land", "[text...]"],
    ["reject", "send a task that you were asked to review back to its holder", "<text...>"],
  ] as const) {
    command(name, description)
      .argument("<id>")
      .argument(words, "what you have to say, or - for standard input")
      .option("--commit <commit>", "refuse if the task's commit is no longer this one")
      .action(async (id: string, text: string[], flags: Flags & { commit?: string }) => {
        const verdict = { id, result: await typed(text), commit: flags.commit };
        await atBoard(async (board, agent) => report(agent, await board[name](verdict), flags));
      });
  }

  command("take", "take this task, or the next that fits").argument("[id]").action(take);

  for (const [name, description] of [
    ["done", "finish a task that you hold"],
    ["fail", "give up a task that you hold"],
  ] as const) {
    command(name, description)
      .argument("<id>")
      .argument("[result...]", "for its author, or - for standard input")
      .addOption(attachOption())
      .action(async (id: string, words: string[], flags: Flags) => {
        const result = await typed(words);
        await atBoard(async (board, agent) =>
          report(agent, await board[name]({ id, result, attach: await filesOf(agent, flags.attach) }), flags),
        );
      });
  }
}

/** Those of the repository of this folder. */
export async function tasksHere(bridge: Bridge): Promise<Task[]> {
  return listTasks(bridge, await bridge.repositoryOf(process.cwd(), process.env.BRIDGE_PROJECT?.trim() || undefined));
}

async function costed(bridge: Bridge, all: readonly Task[]): Promise<(Task & { readonly usage?: Spending })[]> {
  const { withUsage } = await import("@bridge-harness/usage/internal");
  return withUsage(bridge, all, loadSettings(process.env).prices);
}

function atBoard(work: (board: TaskBoard, agent: Agent) => Promise<void>): Promise<void> {
  return asPerson({ sendOnly: true }, (agent) => work(agent.feature(tasks), agent));
}

function typed(words: readonly string[]): Promise<string> {
  return textOf(words, loadSettings(process.env).limits.messageBytes);
}

function waits({ wait, timeout }: WaitFlags): boolean {
  return wait === true || timeout !== undefined;
}

async function add(words: string[], flags: AddFlags): Promise<void> {
  const { to, after, id } = flags;
  const [title, details] = [await typed(words), await typed([flags.details ?? ""])];
  await atBoard(async (board, agent) => {
    const task = await board.add({ title, details, to, after, id, attach: await filesOf(agent, flags.attach) });
    if (!waits(flags)) return flags.json ? report(agent, task, flags) : print(await describeAdded(agent, task));
    warn(await describeAdded(agent, task));
    await wait(agent, task.id, flags);
  });
}

async function list({ json }: Flags): Promise<void> {
  const printAll = async (bridge: Bridge, all: readonly Task[]): Promise<void> => {
    if (json) return printJson(await costed(bridge, all));
    const rows = all.map((task) => [
      task.id,
      duration(Date.now() - task.since),
      task.title.slice(0, 60),
      describeTask(task),
    ]);
    await print(all.length > 0 ? table([["ID", "FOR", "TITLE", "STATE"], ...rows]) : "This repository has no tasks.");
  };
  if (!(await inAgentShell(process.env))) return observing(async (bridge) => printAll(bridge, await tasksHere(bridge)));
  await atBoard(async (board, agent) => {
    if (!json) return print((await callTool("task", { action: "list" }, { agent })).text);
    warn(peersTextWarning);
    await printAll(agent, await board.list());
  });
}

async function take(id: string | undefined, flags: Flags): Promise<void> {
  await atBoard(async (board, agent) => {
    const taken = await board.take(id);
    if (!taken) {
      process.exitCode = exitCodes.noAnswer;
      return flags.json ? printJson(null) : warn("No open task is for you.");
    }
    if (flags.json) return report(agent, taken.task, flags);
    await print((await inAgentShell(process.env)) ? frameHistory([taken.message], Infinity) : taken.message.content);
  });
}

async function wait(agent: Agent, id: string, flags: WaitFlags): Promise<void> {
  const over = new AbortController();
  interruption().addEventListener("abort", () => over.abort());
  if (flags.timeout) setTimeout(() => over.abort(), Math.min(flags.timeout * 1000, 2 ** 31 - 1)).unref();
  const task = await agent.feature(tasks).wait(id, { signal: over.signal });
  const { state, result, stuck } = task;
  if (flags.json || (await inAgentShell(process.env))) await show(agent, task, flags);
  else if (result) await print(result);
  if (state === "done") return;
  const isLost = state === "failed" || state === "cancelled" || (state === "blocked" && stuck !== undefined);
  warn(`Task ${task.id} is not done. It is ${describeTask(task)}.`);
  process.exitCode = isLost ? exitCodes.failed : exitCodes.noAnswer;
}

async function report(agent: Agent, task: Task, { json }: Flags): Promise<void> {
  await (json ? show(agent, task, { json }) : print(`Task ${task.id} is ${describeTask(task)}.`));
}

async function show(agent: Agent, task: Task, { json }: Flags): Promise<void> {
  const { id, title, author, details, note, result } = task;
  const forModel = await inAgentShell(process.env);
  if (forModel && !json) return print((await callTool("task", { action: "list", id }, { agent })).text);
  const attachments = await attachmentsJson(agent, task.attachments);
  const resultAttachments = await attachmentsJson(agent, task.resultAttachments);
  if (forModel) warn(peersTextWarning);
  const usage = (await costed(agent, [task]))[0]?.usage;
  if (json) return printJson({ ...task, attachments, resultAttachments, usage });
  const { spendingText } = await import("@bridge-harness/usage/internal");
  const section = (heading: string, ...texts: (string | null | undefined)[]): string[] => {
    const lines = texts.flatMap((text) => (text ? text.split(/\r?\n/) : []));
    return lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
  };
  await print(
    [
      `${id}  ${title}`,
      `From ${author}; ${describeTask(task)} (${duration(Date.now() - task.since)})`,
      ...section("Details", details, ...attachments.map(attachmentLine)),
      ...section("Begun before", note),
      ...section("Branch", task.branch),
      ...section("Cost", usage && spendingText(usage)),
      ...section("Result", result, ...resultAttachments.map(attachmentLine)),
    ].join("\n"),
  );
}
