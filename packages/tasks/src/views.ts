import type { FeatureContext, FeatureRecords } from "@bridge-harness/core";
import type { ZodMiniType } from "zod/mini";
import { boardSchema, type StoredTask, taskSchema, written } from "./records.ts";
import type { Task } from "./task.ts";
import { isSubmitted } from "./way.ts";

type Tables = <T extends object>(name: string, schema: ZodMiniType<T>) => Pick<FeatureRecords<T>, "get" | "list">;

export function viewOf(task: StoredTask, repository: string): Task {
  const { id, title, state, holder, result, attempts, details, author, to, after, note, createdAt, since } = task;
  const { step, wait, branch, commit, base, rounds } = task.way ?? {};
  return {
    id,
    title,
    state,
    assignee: holder?.name ?? null,
    result: result ?? null,
    attempts: attempts - (task.spared ?? 0),
    details,
    author: author.name,
    cancelledBy: state === "cancelled" ? task.cancelledBy : undefined,
    to,
    after,
    stuck: stuckBecause(task),
    note,
    step: isSubmitted(step) ? step : undefined,
    waiting: wait?.reason,
    branch: branch ?? (task.landed === false ? task.where?.branch : undefined),
    commit,
    base,
    rounds,
    feedback: state === "working" ? task.way?.feedback : undefined,
    landed: task.landed,
    into: task.landed ? task.where?.branch : undefined,
    attachments: task.attachments ?? [],
    resultAttachments: task.resultAttachments ?? [],
    repository,
    createdAt,
    since,
  };
}

export function stuckBecause({ state, stalled, obstacles: [obstacle], way }: StoredTask): string | undefined {
  if (way?.wait?.isStuck) return `it waits ${way.wait.reason}`;
  if (state !== "blocked" || !obstacle) return stalled;
  return `it comes after ${obstacle.task}, which ${obstacle.state === "failed" ? "failed" : "was cancelled"}`;
}

/** The tasks of one repository or of all, with any journal laid over their records. */
export async function readTasks(tables: Tables, repository: string | undefined): Promise<Task[]> {
  const boards = tables("board", boardSchema);
  const found = repository === undefined ? await boards.list() : [await boards.get([repository])];
  const lists = found
    .filter((board) => board !== undefined)
    .map(async ({ repository, revision, journal }) => {
      const stored = await tables("task", taskSchema).list([repository]);
      const byId = new Map<string, StoredTask | undefined>(stored.map((task) => [task.id, task]));
      for (const { id, set } of journal?.writes ?? []) byId.set(id, written(byId.get(id), set, revision));
      const tasks = [...byId.values()].filter((task) => task !== undefined);
      return tasks.sort((a, b) => a.number - b.number).map((task) => viewOf(task, repository));
    });
  return (await Promise.all(lists)).flat();
}

export async function readTask(
  { records }: FeatureContext,
  repository: string,
  id: string,
): Promise<StoredTask | undefined> {
  const board = await records("board", boardSchema).get([repository]);
  const task = await records("task", taskSchema).get([repository, id]);
  const write = board?.journal?.writes.find((each) => each.id === id);
  return board && write ? written(task, write.set, board.revision) : task;
}
