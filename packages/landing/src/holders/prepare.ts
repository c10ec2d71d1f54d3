// Brings a holder's worktree to where its task starts. Each step leaves all work on a ref or in a worktree that says
// whose it is, so that a crash at any point is mended by starting again.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Passage } from "@bridge-harness/tasks/internal/steward";
import { noHooks, type Repository } from "../history/repository.ts";
import { refOf } from "../history/task-refs.ts";
import { fillWorktree, ownWorktree, snapshot } from "../worktrees/index.ts";
import { ownWorktrees } from "../worktrees/mark.ts";
import { commitTree } from "../worktrees/uncommitted.ts";
import { listed } from "./guards.ts";
import { HoldersWorktree } from "./worktree.ts";

/** Resolves with what the holder is told. */
export async function prepare(repository: Repository, { task, hold }: Passage, tip: string): Promise<string> {
  const { id, token, way } = task;
  const worktree = new HoldersWorktree(repository, way.folder);
  const { serving } = worktree;
  if (serving?.handover === hold.handover) return serving.briefing;
  // What could not be committed is mended where it is.
  const staysAsItIs = serving?.token === token && way.feedback && !way.commit;
  const briefing = staysAsItIs ? "Your worktree is as you left it." : await switchTo(repository, worktree, task, tip);
  await worktree.setServing({ id, token, handover: hold.handover, briefing });
  return briefing;
}

async function switchTo(
  repository: Repository,
  worktree: HoldersWorktree,
  task: Passage["task"],
  tip: string,
): Promise<string> {
  const { into, commonFolder } = repository.settings;
  const wasBegun = task.earlier !== undefined || task.way.rounds > 0;
  for (const { root, branch } of wasBegun ? ownWorktrees(commonFolder) : []) {
    const other = branch && root !== worktree.root && ownWorktree(root) && new HoldersWorktree(repository, root);
    if (other && other.serving?.token === task.token) await putAway(repository, other, tip);
  }
  const wasItsOwn = worktree.serving?.token === task.token;
  const { saved, hasUntracked } = await putAway(repository, worktree, tip);
  const work = wasBegun && (await repository.refs(refOf(task, "work"))).get(refOf(task, "work"))?.commit;
  const { start, conflicts } = work ? await withTip(repository, work, tip) : { start: tip, conflicts: undefined };

  if (worktree.isRebasing) await worktree.git(["rebase", "--quit"]);
  if (hasUntracked) await worktree.git(["clean", "--quiet", "-d", "--force"]);
  await worktree.git([...noHooks, "checkout", "--quiet", "--force", "--no-track", "-B", worktree.branch, start]);
  if (conflicts) {
    const options = ["--no-ff", "--no-commit", "--no-verify-signatures", "--no-rerere-autoupdate"];
    await worktree.git([...noHooks, "merge", ...options, tip], { answers: [0, 1] });
  }
  // A submodule that stayed behind would be committed as a step backwards.
  const warnings = existsSync(join(worktree.root, ".gitmodules"))
    ? await fillWorktree(worktree.root, repository.env)
    : [];

  const place = `the tip of ${into} (${tip.slice(0, 10)})`;
  return [
    work
      ? `Your worktree now has all the work on this task so far, merged with ${place}.`
      : `Your worktree is now at ${place}, with all that has landed. Files may have changed since you read them.`,
    conflicts && `That merge has conflicts, in ${listed(conflicts)}. Edit those files so that both changes work.`,
    saved && !wasItsOwn && `What was in it before is saved as ${saved}.`,
    ...warnings,
    "Work only there. You need not commit: when you end the task as done, your files are committed, and land once they pass any check and review.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** Saves whatever is only in this worktree, also as the work of the task that it served. Its files stay as they are. */
async function putAway(
  repository: Repository,
  worktree: HoldersWorktree,
  tip: string,
): Promise<{ readonly saved?: string; readonly hasUntracked: boolean }> {
  const { serving, merging, root } = worktree;
  const ownBranch = `refs/heads/${worktree.branch}`;
  const [{ head, branch, changed, untracked, nested }, refs] = await Promise.all([
    worktree.status(),
    repository.refs(ownBranch, ...(serving ? [refOf(serving, "kept")] : [])),
  ]);
  const kept = serving && refs.get(refOf(serving, "kept"))?.commit;
  const isSafe = async (commit: string): Promise<boolean> => commit === kept || repository.contains(tip, commit);
  const updates: string[] = [];
  const save = (commit: string, name: string): string => {
    const ref = `refs/bridge/saved/${basename(root)}/${name}`;
    updates.push(`update ${ref} ${commit}`);
    return ref;
  };

  // Its agent has left its own branch, which is about to be moved.
  const left = branch === worktree.branch ? undefined : refs.get(ownBranch)?.commit;
  let saved = left && !(await isSafe(left)) ? save(left, left.slice(0, 10)) : undefined;
  if (changed.length > 0 || merging.length > 0 || !(await isSafe(head))) {
    const tree = await snapshot(root, repository.env, nested);
    const isCommitted = changed.length === 0 && merging.length === 0;
    const commit = isCommitted ? head : await commitTree(root, tree, [head, ...merging], "Work so far", repository.env);
    saved = save(commit, `${head.slice(0, 7)}-${tree.slice(0, 7)}`);
    if (serving) updates.push(`update ${refOf(serving, "work")} ${commit}`);
  }
  if (updates.length > 0) await repository.updateRefs("save", updates);
  await worktree.setServing(undefined);
  return { saved, hasUntracked: untracked.length > 0 };
}

/** Where earlier work goes on from. If it conflicts with the tip, the merge is left for the worktree. */
async function withTip(
  repository: Repository,
  work: string,
  tip: string,
): Promise<{ readonly start: string; readonly conflicts?: readonly string[] }> {
  if (await repository.contains(work, tip)) return { start: work };
  const merge = await repository.merge(work, tip);
  if ("conflicts" in merge) return { start: work, conflicts: merge.conflicts };
  const { source, into } = repository.settings;
  return { start: await commitTree(source, merge.tree, [work, tip], `Merge ${into}`, repository.env) };
}
