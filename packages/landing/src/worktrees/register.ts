import { BridgeError, git, messageOf, quote, quotePath } from "@bridge-harness/system";
import { commitOf } from "./landed.ts";
import { ownWorktree } from "./mark.ts";
import { isCheckedOut } from "./submodules.ts";

export interface Place {
  /** A checkout of the repository, for git to run in. */
  readonly from: string;
  readonly folder: string;
  /** Absent for a detached worktree. */
  readonly branch?: string;
}

/**
 * The worktree that was made for this place before, if it is still there. One that was moved with its repository is
 * repaired, and one whose folder has gone is forgotten. The person's own worktrees are left as they are.
 */
export async function findWorktree(
  { from, folder, branch }: Place,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (isCheckedOut(folder)) {
    if (!ownWorktree(folder)) await git(from, ["worktree", "repair", folder], { env });
    return folder;
  }
  for (const entry of (await git(from, ["worktree", "list", "--porcelain", "-z"], { env })).split("\0\0")) {
    const fields = entry.split("\0");
    const path = fields[0]?.slice("worktree ".length) ?? "";
    if (path !== folder && !fields.includes(`branch refs/heads/${branch}`)) continue;
    if (isCheckedOut(path)) {
      await git(from, ["worktree", "repair", path], { env });
      if (ownWorktree(path)) return path;
      const cause = `${quote(branch ?? "")} is checked out in ${quotePath(path)}`;
      throw new BridgeError("SPAWN_FAILED", `${cause}. Switch that to another branch, or choose another name.`);
    }
    await git(from, ["worktree", "remove", "--force", path], { env });
  }
  return undefined;
}

/** Adds the worktree, or leaves nothing behind. Resolves with a warning if only the person's hook failed. */
export async function addWorktree(
  { from, folder, branch }: Place,
  start: string,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const isLeft = branch !== undefined && (await commitOf(from, `refs/heads/${branch}`, env)) !== undefined;
  const where = isLeft ? [folder, branch] : [...(branch ? ["-b", branch] : ["--detach"]), folder, start];
  try {
    await git(from, ["worktree", "add", "--quiet", ...where], { env });
    return undefined;
  } catch (error) {
    // Git removes a worktree that it could not fill, and keeps one whose hook failed.
    if (isCheckedOut(folder)) return `Its post-checkout hook failed: ${messageOf(error)}`;
    if (branch && !isLeft) await Promise.allSettled([git(from, ["branch", "-D", branch], { env })]);
    throw error;
  }
}
