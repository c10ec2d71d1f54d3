import { derivedId, type FeatureContext, type Section } from "@bridge-harness/core/internal";
import { hasWorkFrom } from "./audience.ts";
import { passOnNews } from "./dependents.ts";
import { Draft, troubleOf } from "./draft.ts";
import { post } from "./letters.ts";
import { troubleId, waitNeed } from "./mail.ts";
import { nudge } from "./offer.ts";
import { type Board, boardSchema, dayMs, type StoredTask, taskSchema, written } from "./records.ts";

/**
 * Changes a board, all at once or not at all. Brokers have no transactions, so the change is first written into the
 * board's own record as a journal. Whoever next has the board carries out a journal that it finds there.
 * `work` runs again if the connection ends, perhaps after its change was made.
 */
export async function change<T>(
  context: FeatureContext,
  repository: string,
  work: (draft: Draft) => Promise<T>,
): Promise<T> {
  const step = <R>(make: (draft: Draft) => Promise<R>): Promise<{ value: R; hasNews: boolean }> =>
    context.exclusively([repository], async (section) => {
      const boards = section.records("board", boardSchema);
      const found = await boards.get([repository]);
      const board = found ? await carryOut(context, section, found) : emptyBoard(repository);
      const draft = new Draft(section, board, context.now());
      const value = await make(draft);
      await passOnNews(draft);
      wakeIdleLeads(draft);
      const changed = draft.result();
      if (changed) {
        await boards.put([repository], changed);
        await carryOut(context, section, changed);
      }
      return { value, hasNews: draft.board.news.length > 0 };
    });
  const first = await step(work);
  for (let { hasNews } = first; hasNews; ) ({ hasNews } = await step(async () => {}));
  return first.value;
}

/** Whether a change was left half done, or is being made just now. */
export function isUnsettled(board: Board): boolean {
  return board.journal !== undefined || board.news.length > 0;
}

/** A lead that has no task left under way must decide what comes next. Its quiet results come with that wake. */
function wakeIdleLeads({ mail, board }: Draft): void {
  for (const [index, each] of mail.entries()) {
    if (each.gather && !each.wake && !hasWorkFrom(board, each.to.id)) mail[index] = { ...each, wake: true };
  }
}

async function carryOut(context: FeatureContext, section: Section, { journal, ...board }: Board): Promise<Board> {
  if (!journal) return board;
  const { repository, revision } = board;
  const tasks = section.records("task", taskSchema);
  await Promise.all(
    journal.writes.map(async ({ id, set }) => {
      const before = await tasks.get([repository, id]);
      const after = written(before, set, revision);
      // Before the write, since a journal that is carried out again no longer finds that the task had failed.
      if (before?.state === "failed" && after && after.state !== "failed") {
        await section.dismiss(before.author.id, troubleId("failed-task", before));
      }
      if (after !== before) await tasks.put([repository, id], after);
      if (journal.flags.includes(id)) await flag(section, repository, id, after);
    }),
  );
  const settled = { ...board, owed: await post(section, board, journal.mail) };
  await nudge(context, settled, journal.nudges);
  await section.records("board", boardSchema).put([repository], board.stored > 0 || settled.owed ? settled : undefined);
  return settled;
}

function flag(section: Section, repository: string, id: string, task: StoredTask | undefined): Promise<void> {
  const key = derivedId("task", repository, id);
  const kind = troubleOf(task);
  if (!task || !kind) {
    const need = task && waitNeed(task);
    return section.flag(key, need && { ...need, repository });
  }
  const { holder, author, title, result, stalled, since } = task;
  const hasFailed = kind === "failed-task";
  return section.flag(key, {
    kind,
    id: troubleId(kind, task),
    agent: { id: (holder ?? author).id, name: (holder ?? author).name },
    about: id,
    repository,
    since,
    summary: hasFailed ? `Task ${id} failed` : `Task ${id} is stuck with ${holder?.name}`,
    detail: `${title}: ${hasFailed ? (result ?? "no cause was given") : stalled}`.slice(0, 500),
    remedy: `In its repository, run \`bridge-harness task show ${id}\`, and then \`task retry ${id}\` or \`task cancel ${id}\`.`,
    expiresAt: hasFailed ? since + dayMs : task.expiresAt,
  });
}

function emptyBoard(repository: string): Board {
  const counts = { revision: 0, added: 0, stored: 0, unfinished: 0 };
  return { repository, ...counts, queues: [], holds: [], news: [], sweepAt: Number.MAX_SAFE_INTEGER };
}
