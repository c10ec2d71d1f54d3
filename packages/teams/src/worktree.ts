import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { BridgeError, messageOf, projectRoot, quote } from "@bridge-harness/core";

/** A git worktree beside the project, on the branch `agent/NAME`. One that is there already is used again. */
export async function worktreeFor(name: string, cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  const root = projectRoot(cwd);
  const slug = name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "agent";
  const [folder, branch] = [join(`${root}.worktrees`, slug), `agent/${slug}`];
  if (existsSync(join(folder, ".git"))) return folder;
  const git = (...args: string[]): Promise<{ stdout: string }> => promisify(execFile)("git", args, { cwd: root, env });
  try {
    const isNew = (await git("branch", "--list", branch)).stdout === "";
    await git("worktree", "add", ...(isNew ? ["-b", branch, folder] : [folder, branch]));
    return folder;
  } catch (error) {
    throw new BridgeError("SPAWN_FAILED", `cannot add a git worktree for ${quote(root)}: ${messageOf(error).trim()}`);
  }
}
