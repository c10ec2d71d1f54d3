// The two steps that happen in a holder's worktree.
import type { Passage } from "@bridge-harness/tasks/internal/steward";
import { findLanding } from "../history/task-refs.ts";
import { commitWork } from "../holders/commit.ts";
import { prepare } from "../holders/prepare.ts";
import type { Line } from "./line.ts";

/** Hands a task over in a worktree that is ready for it. False if its holder is in a turn, and so must not be moved. */
export async function start({ repository, branch, steward }: Line, passage: Passage): Promise<boolean> {
  const { task } = passage;
  if (!(await steward.isBetweenTurns(passage))) return false;
  const tip = await branch.tip();
  // It may have been opened again after its queue died between landing it and saying so.
  const landing = task.earlier ? await findLanding(repository, task, tip.commit) : undefined;
  if (landing) await steward.finish(passage, { into: repository.settings.into, ...landing });
  else if (await steward.isBetweenTurns(passage))
    await steward.handOver(passage, await prepare(repository, passage, tip.commit));
  else return false;
  return true;
}

export async function submit({ repository, branch, steward }: Line, passage: Passage): Promise<void> {
  const outcome = await commitWork(repository, passage, (await branch.tip()).commit);
  if (!outcome) await steward.finish(passage);
  else if ("objection" in outcome) await steward.sendBack(passage, outcome.objection);
  else await steward.advance(passage, outcome);
}
