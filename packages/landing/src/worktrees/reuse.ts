import { git, quote } from "@bridge-harness/system";
import { commitOf, hasLanded } from "./landed.ts";
import type { OwnWorktree } from "./mark.ts";
import { commitTree, snapshot, uncommitted } from "./uncommitted.ts";

/** Switching runs no hook, so that a failing one cannot leave a worktree halfway. */
const noHooks = ["-c", "core.hooksPath=/dev/null"];

/**
 * Brings a worktree that an earlier agent left to `start`. Work that has not landed stays in place if it is built on
 * `start` already, and is otherwise put on a branch first. `note` says which.
 */
export async function reuseWorktree(
  { root, branch, into }: OwnWorktree,
  start: string,
  env: NodeJS.ProcessEnv,
): Promise<{ readonly isMoved: boolean; readonly note?: string }> {
  const move = async (note?: string): Promise<{ isMoved: true; note?: string }> => {
    await git(root, [...noHooks, "checkout", "--force", ...(branch ? ["-B", branch] : ["--detach"]), start], { env });
    await git(root, ["clean", "-d", "--force"], { env });
    return { isMoved: true, note };
  };
  if (!branch) return move();

  const tips = await Promise.all(["HEAD", `refs/heads/${branch}`].map((name) => commitOf(root, name, env)));
  const commits = [...new Set(tips)].filter((commit) => commit !== undefined);
  const landed = await Promise.all(commits.map((commit) => hasLanded(root, commit, start, env)));
  if (landed.every(Boolean) && (await uncommitted(root, env)).length === 0) return move();

  // A team's member may have died in mid-task, and whoever takes that over starts from these files.
  if (into || (await git(root, ["rev-list", "-1", `HEAD..${start}`, "--"], { env })) === "") {
    return { isMoved: false, note: `Its worktree still has earlier work that has not landed, on ${quote(branch)}.` };
  }
  const kept = await commitTree(
    root,
    await snapshot(root, env),
    commits,
    `Keep the work that was left on ${branch}`,
    env,
  );
  const name = `kept/${branch.replace(/^agent\//, "")}-${kept.slice(0, 7)}`;
  await git(root, ["branch", name, kept], { env });
  return move(`The earlier work in its worktree, which has not landed, is now on the branch ${name}.`);
}
