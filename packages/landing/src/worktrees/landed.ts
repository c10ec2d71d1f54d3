import { git, runGit } from "@bridge-harness/system";
import { commitTree } from "./uncommitted.ts";

/** Whether `target` has all the work of `commit`: merged, rebased or squashed. */
export async function hasLanded(cwd: string, commit: string, target: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const lines = async (...args: string[]): Promise<string[]> =>
    (await git(cwd, args, { env, answers: [0, 1] })).split("\n").filter(Boolean);
  const range = `${target}..${commit}`;
  if ((await lines("rev-list", "-1", range, "--")).length === 0) return true;
  const [fork] = await lines("merge-base", target, commit);
  if (!fork) return false;

  const merge = await runGit(cwd, ["merge-tree", "--write-tree", target, commit], { env, answers: [0, 1] });
  const [tree] = await lines("rev-parse", `${target}^{tree}`);
  if (merge.code === 0 && merge.stdout.toString().trim() === tree) return true;

  // The target has changed those lines since, so look for the same patches in its history.
  const hasPatches = async (tip: string): Promise<boolean> =>
    (await lines("cherry", target, tip)).every((line) => line.startsWith("-"));
  const hasMerges = (await lines("rev-list", "-1", "--merges", range, "--")).length > 0;
  if (!hasMerges && (await hasPatches(commit))) return true;
  return hasPatches(await commitTree(cwd, `${commit}^{tree}`, [fork], "Squashed", env));
}

/** The commit that `name` stands for, if there is one. */
export async function commitOf(cwd: string, name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`];
  return (await git(cwd, args, { env, answers: [0, 1] })) || undefined;
}
