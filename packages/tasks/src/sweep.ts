import type { FeatureContext } from "@bridge-harness/core";
import { forgetShortlists } from "./candidates.ts";
import type { Draft } from "./draft.ts";
import { keepFiles, releaseFiles } from "./files.ts";
import { change, isUnsettled } from "./journal.ts";
import { postKept } from "./letters.ts";
import { end } from "./moves.ts";
import {
  type Board,
  boardSchema,
  dayMs,
  isFinished,
  type StoredTask,
  taskSchema,
  unfinishedKeptMs,
} from "./records.ts";

const mostAtOnce = 25;
/** Listing a board is the costly part, so tasks that expire close together are swept together. */
const leastRestMs = dayMs / 24;

/** Fails the tasks that nobody has finished in time, and removes those that ended long ago. */
export async function sweep(context: FeatureContext, now: number): Promise<void> {
  for (const board of await context.records("board", boardSchema).list()) {
    if (isUnsettled(board)) await change(context, board.repository, async () => {});
    for (const agent of board.owed ?? []) {
      await change(context, board.repository, (draft) => postKept(context, draft, agent));
    }
    if (board.sweepAt <= now) await sweepBoard(context, board, now);
  }
}

async function sweepBoard(context: FeatureContext, { repository }: Board, now: number): Promise<void> {
  const tasks = await context.records("task", taskSchema).list([repository]);
  // A task that may still run, if only by a retry, is yet to be handed the results of what it comes after.
  const mayRun = (task: StoredTask): boolean => !isFinished(task) || (task.state !== "done" && task.expiresAt > now);
  const needed = new Set(tasks.filter(mayRun).flatMap(({ after }) => after));
  const inputs = tasks.filter(({ id, state }) => state === "done" && needed.has(id));
  // A file that is already gone must not stop the sweep.
  await Promise.allSettled(inputs.map((task) => keepFiles(context, task)));
  const due = tasks.filter((task) => task.expiresAt <= now && !(isFinished(task) && needed.has(task.id)));
  for (let start = 0; start < due.length; start += mostAtOnce) {
    if (context.closed.aborted) return;
    const some = due.slice(start, start + mostAtOnce);
    const removed = await change(context, repository, (draft) => expire(draft, some, now));
    for (const task of removed) await releaseFiles(context, task);
  }
  await forgetShortlists(context, repository);
  // Whatever ends from now on is kept for longer than a day.
  const next = tasks.reduce(
    (first, { expiresAt }) => (expiresAt > now ? Math.min(first, expiresAt) : first),
    now + dayMs,
  );
  await change(context, repository, async (draft) => draft.edit({ sweepAt: Math.max(next, now + leastRestMs) }));
}

/** Resolves with those that were removed. */
async function expire(draft: Draft, listed: readonly StoredTask[], now: number): Promise<StoredTask[]> {
  const removed: StoredTask[] = [];
  for (const { id } of listed) {
    const task = await draft.find(id);
    if (!task || task.expiresAt > now) continue;
    if (isFinished(task)) {
      removed.push(task);
      await draft.put(id, undefined);
    } else await end(draft, id, { state: "failed", result: `nobody finished it in ${unfinishedKeptMs / dayMs} days` });
  }
  return removed;
}
