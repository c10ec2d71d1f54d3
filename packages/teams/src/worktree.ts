import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { assignProject, BridgeError, messageOf, projectRoot } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";

export interface WorktreeRequest {
  readonly name: string;
  readonly cwd: string;
  /** Commands that run in the worktree are in this project, as its agent is. */
  readonly project: string;
  /** Copies the uncommitted work of `cwd`'s worktree. */
  readonly carry?: boolean;
}

export interface Worktree {
  readonly folder: string;
  /** What it lacks of the worktree that it was made from. */
  readonly warning?: string;
}

/** Beside the project, on the branch `agent/NAME`. */
export function worktreePlace(name: string, cwd: string): { readonly folder: string; readonly branch: string } {
  const slug = name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "agent";
  return { folder: join(`${projectRoot(cwd)}.worktrees`, slug), branch: `agent/${slug}` };
}

/** Adds an agent's git worktree. One that is there already is used again. */
export async function worktreeFor(request: WorktreeRequest, env: NodeJS.ProcessEnv): Promise<Worktree> {
  const root = projectRoot(request.cwd);
  const { folder, branch } = worktreePlace(request.name, root);
  try {
    const exists = existsSync(join(folder, ".git"));
    const isNew = !exists && (await git(root, env, "branch", "--list", branch)) === "";
    const status = await git(root, env, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal");
    const changed = status.split("\0").flatMap((line) => line.slice(3) || []);
    const carries = request.carry && changed.length > 0;
    if (carries && !isNew) {
      const cause = `${quote(branch)} is left from an earlier agent, and carrying could overwrite its work`;
      throw new BridgeError("SPAWN_FAILED", `${cause}. Choose another name, or remove that worktree and branch.`);
    }
    const tree = carries ? await snapshot(root, env) : undefined;
    if (!exists) await git(root, env, "worktree", "add", ...(isNew ? ["-b", branch, folder] : [folder, branch]));
    assignProject(folder, request.project);
    if (!tree) return { folder, warning: changed.length > 0 ? leftOut(changed) : undefined };
    await git(folder, env, "read-tree", "--reset", "-u", tree);
    await git(folder, env, "reset", "--quiet");
    return { folder };
  } catch (error) {
    if (error instanceof BridgeError) throw error;
    throw new BridgeError("SPAWN_FAILED", `cannot add a git worktree for ${quote(root)}: ${messageOf(error).trim()}`);
  }
}

/** All files that git does not ignore, as a tree. It works on a copy of the index, so what is staged stays as it is. */
async function snapshot(root: string, env: NodeJS.ProcessEnv): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), "bridge-harness-"));
  try {
    const index = resolve(root, (await git(root, env, "rev-parse", "--git-path", "index")).trim());
    const onCopy = { ...env, GIT_INDEX_FILE: join(scratch, "index") };
    // Git rereads a file that is no older than the index, so the copy must not seem newer.
    if (existsSync(index)) await cp(index, onCopy.GIT_INDEX_FILE, { preserveTimestamps: true });
    await git(root, onCopy, "add", "--all");
    return (await git(root, onCopy, "write-tree")).trim();
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function leftOut(paths: readonly string[]): string {
  const listed = `${paths.slice(0, 3).map(quote).join(", ")}${paths.length > 3 ? ` and ${paths.length - 3} more` : ""}`;
  return `Its worktree leaves out the uncommitted work in ${listed}. To include that, commit first or spawn with --carry (carry: true).`;
}

async function git(cwd: string, env: NodeJS.ProcessEnv, ...args: string[]): Promise<string> {
  const options = { cwd, env, maxBuffer: 256 * 1024 * 1024, windowsHide: true };
  return (await promisify(execFile)("git", ["--no-optional-locks", ...args], options)).stdout;
}
