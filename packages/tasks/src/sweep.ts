import type { FeatureContext } from "@bridge-harness/core";
import type { Draft } from "./draft.ts";
import { change, isUnsettled } from "./journal.ts";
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
    if (board.sweepAt <= now) await sweepBoard(context, board, now);
  }
}

async function sweepBoard(context: FeatureContext, { repository }: Board, now: number): Promise<void> {
  const tasks = await context.records("task", taskSchema).list([repository]);
  // An unfinished task is yet to be handed the results of what it comes after.
  const needed = new Set(tasks.flatMap((task) => (isFinished(task) ? [] : task.after)));
  const due = tasks.filter((task) => task.expiresAt <= now && !(isFinished(task) && needed.has(task.id)));
  for (let start = 0; start < due.length; start += mostAtOnce) {
    if (context.closed.aborted) return;
    const some = due.slice(start, start + mostAtOnce);
    for (const { attachments = [], token } of await change(context, repository, (draft) => expire(draft, some, now))) {
      await context.attachments.release(attachments, `task-${token}`);
    }
  }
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
