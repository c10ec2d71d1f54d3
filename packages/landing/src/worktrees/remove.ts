import { existsSync } from "node:fs";
import { rmdir } from "node:fs/promises";
import { BridgeError, git, messageOf } from "@bridge-harness/system";
import { commitOf, hasLanded } from "./landed.ts";
import { type OwnWorktree, ownWorktrees } from "./mark.ts";
import { sourceOf } from "./place.ts";
import { hasOwnCommits } from "./submodules.ts";
import { uncommitted } from "./uncommitted.ts";

export interface CleaningRequest {
  readonly cwd: string;
  /** The team's landing branch. Only its worktrees are looked at, and the branch itself stays. */
  readonly into: string;
  /** Further branches that we made, such as those of its tasks. */
  readonly branches?: readonly string[];
  /** Commits that are known to have landed, whatever has become of their lines since. */
  readonly landed?: ReadonlySet<string>;
  /** Folders that an agent is still running in. */
  readonly inUse?: readonly string[];
}

export interface Cleaning {
  /** Folders and branches. */
  readonly removed: string[];
  readonly kept: { readonly what: string; readonly why: string }[];
}

/** Removes a team's worktrees and branches whose work is all on its landing branch, or on the branch of `cwd`. */
export async function removeLanded(request: CleaningRequest, env: NodeJS.ProcessEnv): Promise<Cleaning> {
  const { into, branches = [], inUse = [] } = request;
  const source = sourceOf(request.cwd);
  const cleaning: Cleaning = { removed: [], kept: [] };
  const targets = await Promise.all([`refs/heads/${into}`, "HEAD"].map((name) => commitOf(source, name, env)));

  async function isLanded(commit: string): Promise<boolean> {
    if (request.landed?.has(commit)) return true;
    for (const target of targets) if (target && (await hasLanded(source, commit, target, env))) return true;
    return false;
  }

  async function reasonToKeep({ root, branch }: OwnWorktree): Promise<string | undefined> {
    if (inUse.includes(root)) return "an agent is running in it";
    if (!branch || !existsSync(root)) return undefined;
    if ((await uncommitted(root, env)).length > 0) return "it has uncommitted work";
    if (await hasOwnCommits(root, source, env)) return "a submodule in it has commits of its own";
    return (await isLanded(await git(root, ["rev-parse", "HEAD"], { env })))
      ? undefined
      : "its commits have not landed";
  }

  /** Git has the last word: it refuses a locked worktree, and a branch that is checked out. */
  async function remove(what: string, args: string[], reason: () => Promise<string | undefined>): Promise<boolean> {
    try {
      const why = await reason();
      if (why) cleaning.kept.push({ what, why });
      else await git(source, args, { env }).then(() => cleaning.removed.push(what));
      return !why;
    } catch (error) {
      cleaning.kept.push({ what, why: error instanceof BridgeError ? error.detail : messageOf(error) });
      return false;
    }
  }

  const commonFolder = await git(source, ["rev-parse", "--path-format=absolute", "--git-common-dir"], { env });
  const names = new Set(branches);
  for (const worktree of ownWorktrees(commonFolder).filter((each) => each.into === into)) {
    const { root, branch } = worktree;
    const isGone = await remove(root, ["worktree", "remove", "--force", root], () => reasonToKeep(worktree));
    if (isGone && branch) names.add(branch);
  }
  for (const name of names) {
    const commit = await commitOf(source, `refs/heads/${name}`, env);
    if (!commit || name === into) continue;
    const reason = async (): Promise<string | undefined> =>
      (await isLanded(commit)) ? undefined : "it has not landed";
    await remove(name, ["branch", "-D", "--", name], reason);
  }
  // This fails unless the folder is empty.
  await Promise.allSettled([rmdir(`${source}.worktrees`)]);
  return cleaning;
}
