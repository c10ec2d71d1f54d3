import { BridgeError, runGit } from "@bridge-harness/system";
import type { Task } from "@bridge-harness/tasks";

/** A patch that `git apply` takes, whatever the person's settings for diffs are. */
export async function diffBetween(cwd: string, base: string, commit: string, env: NodeJS.ProcessEnv): Promise<string> {
  const args = ["-c", "core.quotePath=false", "diff-tree", "--patch", "--find-renames", "--end-of-options"];
  return (await runGit(cwd, [...args, base, commit], { env })).stdout.toString();
}

/** The change that a task has landed, or last asked to. */
export async function taskDiff({ id, base, commit }: Task, cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  if (base && commit) return diffBetween(cwd, base, commit, env);
  const cause = "it has one once its holder has changed files in a worktree of ours, and has said done";
  throw new BridgeError("NO_CHANGE", `task ${id} has no commit: ${cause}.`);
}
