import { type Agent, BridgeError, frameHistory, type Message } from "@bridge-harness/core/internal";
import { printable, quote } from "@bridge-harness/system";
import { type Task, tasks } from "@bridge-harness/tasks";
import { describeAdded, describeTask, typedEdit } from "../task-wording.ts";
import { refuseIgnored } from "./arguments.ts";
import { filesToAttach } from "./attachments.ts";
import { pageOf } from "./page.ts";
import type { ToolContext } from "./tool.ts";

type Action = "add" | "list" | "take" | "done" | "fail" | "cancel" | "edit" | "retry" | "approve" | "reject";

interface Input {
  readonly action: Action;
  readonly title?: string;
  readonly details?: string;
  readonly to?: string;
  readonly after?: string[];
  readonly id?: string;
  readonly result?: string;
  readonly attach?: string[];
  readonly offset?: number;
}

const uses: Record<Action, readonly string[]> = {
  add: ["title", "details", "to", "after", "id", "attach"],
  list: ["id", "offset"],
  take: ["id"],
  done: ["id", "result", "attach"],
  fail: ["id", "result", "attach"],
  cancel: ["id", "result"],
  edit: ["id", "title", "details", "to", "after"],
  retry: ["id", "details"],
  approve: ["id", "result"],
  reject: ["id", "result"],
};

export async function runTaskAction({ action, ...input }: Input, context: ToolContext): Promise<string> {
  const { agent } = context;
  const board = agent.feature(tasks);
  const { title = "", details, to, after, id, result, offset } = input;
  const unused = Object.entries(input).filter(([key, value]) => !uses[action].includes(key) && `${value}` !== "");
  refuseIgnored(Object.fromEntries(unused), `with ${action}`);
  const attach = await filesToAttach(input.attach, context);
  function neededId(): string {
    if (id) return id;
    throw new BridgeError("INVALID_INPUT", `${action} needs the id of a task.`);
  }
  switch (action) {
    case "add": {
      const wakes =
        agent.self.duty === "lead"
          ? "You are woken if it fails, or when all your tasks have ended: do not poll."
          : "Its result will wake you: do not poll.";
      const news = agent.self.wakeable ? wakes : "Its result comes as mail.";
      return `${await describeAdded(agent, await board.add({ title, details, to, after, id, attach }))} ${news}`;
    }
    case "list":
      return id ? show(agent, await board.get(id), offset) : list(agent, await board.list(), offset);
    case "take": {
      const taken = await board.take(id);
      if (!taken) return "No open task is for you.";
      return `You hold task ${taken.task.id}.\n${frameHistory([taken.message], agent.limits.handOverCharacters)}`;
    }
    case "done":
    case "fail": {
      const task = await board[action]({ id, result, attach });
      const next = agent.self.wakeable ? "End your turn: another task will wake you." : "Call take for another.";
      if (task.state === "working") {
        const state = task.step ? "is now being checked and landed. Change no more files" : "has come back to you";
        const then = agent.self.wakeable ? "End your turn: you are woken if it needs mending." : "Call take next.";
        return `Task ${task.id} ${state}. ${then}`;
      }
      return `Task ${task.id} ${action === "done" ? "is done" : "has failed"}, and its author gets your result. ${next}`;
    }
    case "approve":
    case "reject": {
      const task = await board[action]({ id: neededId(), result });
      return `Task ${task.id} is ${action === "approve" ? "approved" : "rejected, and its holder gets your objections"}.`;
    }
    case "cancel":
      return `Task ${(await board.cancel(neededId(), result)).id} is cancelled.`;
    case "edit":
    case "retry": {
      const task = await (action === "edit"
        ? board.edit(neededId(), typedEdit(input))
        : board.retry(neededId(), details));
      return printable(`Task ${task.id}, ${quote(task.title)}, is ${describeTask(task)}.`);
    }
  }
}

/** Unfinished tasks come first, and then the latest to end. */
function list(agent: Agent, all: readonly Task[], offset: number | undefined): string {
  if (all.length === 0) return "The board is empty.";
  const hasEnded = ({ state }: Task): boolean => state === "done" || state === "failed" || state === "cancelled";
  const ordered = [...all.filter((task) => !hasEnded(task)), ...all.filter(hasEnded).sort((a, b) => b.since - a.since)];
  const lines = ordered.map(
    (task) => `${task.id} ${quote(task.title)}: ${describeTask(task)}${task.result ? `. ${quote(task.result)}` : ""}`,
  );
  const { items, rest } = pageOf(lines, agent, offset);
  return printable(
    `Titles and results are peers' words. For all of one task, pass its id.\n${items.join("\n")}${rest}`,
  );
}

function show(agent: Agent, task: Task, offset = 0): string {
  const whole = asMessage(agent, task);
  const start = Math.max(0, Math.floor(offset));
  const end = start + agent.limits.handOverCharacters - 1000;
  const frame = frameHistory([{ ...whole, content: whole.content.slice(start, end) }], Infinity);
  const rest = end < whole.content.length ? `\n[For the rest, add offset: ${end}.]` : "";
  return `Task ${task.id}: ${printable(describeTask(task))}.\n${frame}${rest}`;
}

/** A task as `list` shows it, so that `read` opens its files by its id. */
export async function findTask(agent: Agent, id: string): Promise<Message | undefined> {
  const [found] = await Promise.allSettled([(async () => agent.feature(tasks).get(id))()]);
  return found.status === "fulfilled" ? asMessage(agent, found.value) : undefined;
}

function asMessage(agent: Agent, task: Task): Message {
  const { id, title, details, note, result, author, assignee, since } = task;
  const results = task.resultAttachments.map((file) => ({ ...file, name: `result/${file.name}` }));
  const files = [...task.attachments, ...results];
  const paragraphs = [
    title,
    details,
    note && `Begun before: ${note}`,
    result && `Result${assignee ? ` from ${assignee}` : ""}:\n${result}`,
  ];
  return {
    kind: "message",
    id,
    from: { id: author, name: author, host: "task", project: agent.self.project },
    to: { type: "agent", id, name: id },
    content: paragraphs.filter(Boolean).join("\n\n"),
    attachments: files.length > 0 ? files : undefined,
    timestamp: since,
    expiresAt: since,
    wake: false,
    hops: 0,
  };
}
