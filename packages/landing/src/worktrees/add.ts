import { mkdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { assignProject, projectRoot, realPath } from "@bridge-harness/core/internal";
import { BridgeError, git, hasCode, quote, quotePath } from "@bridge-harness/system";
import { fillWorktree } from "./fill.ts";
import { commitOf } from "./landed.ts";
import { markWorktree, type OwnWorktree } from "./mark.ts";
import { sourceOf, worktreePlace } from "./place.ts";
import { addWorktree, findWorktree } from "./register.ts";
import { reuseWorktree } from "./reuse.ts";
import { snapshot, uncommitted } from "./uncommitted.ts";

export interface WorktreeRequest {
  readonly name: string;
  readonly cwd: string;
  /** Commands that run in the worktree are in this project, as its agent is. */
  readonly project?: string;
  /** Copies the uncommitted work of `cwd`'s checkout. */
  readonly carry?: boolean;
  /** The landing branch of its team. It starts there, and otherwise at the `HEAD` of `cwd`. */
  readonly into?: string;
  /** Makes it a detached worktree at this commit, for checking or reading. What was changed in it is discarded. */
  readonly detachedAt?: string;
}

export interface PreparedWorktree extends OwnWorktree {
  /** The folder in it that `cwd` is in its own checkout. */
  readonly folder: string;
  /** What it lacks, and where earlier work is. */
  readonly warning?: string;
}

/** Adds a worktree of ours, or brings the one of that name up to date. */
export async function worktreeFor(request: WorktreeRequest, env: NodeJS.ProcessEnv): Promise<PreparedWorktree> {
  try {
    return await prepare(request, env);
  } catch (cause) {
    if (!(cause instanceof BridgeError) || hasCode(cause, "SPAWN_FAILED")) throw cause;
    const detail = `cannot add a git worktree for ${quotePath(projectRoot(request.cwd))}: ${cause.detail}`;
    throw new BridgeError("SPAWN_FAILED", detail, { cause });
  }
}

async function prepare(request: WorktreeRequest, env: NodeJS.ProcessEnv): Promise<PreparedWorktree> {
  const { name, cwd, into, detachedAt } = request;
  const from = projectRoot(cwd);
  const { folder: usual, branch: ownBranch } = worktreePlace(name, from);
  const branch = detachedAt ? undefined : ownBranch;
  const start = detachedAt ?? (await startOf(from, into, env));
  const changed = detachedAt ? [] : await uncommitted(from, env);
  const carries = request.carry && changed.length > 0;

  const place = { from, folder: usual, branch };
  const found = await findWorktree(place, env);
  const isUsed = Boolean(found || (branch && (await commitOf(from, `refs/heads/${branch}`, env))));
  if (carries && isUsed) {
    const cause = `${quote(ownBranch)} is left from an earlier agent, and carrying could overwrite its work`;
    throw new BridgeError("SPAWN_FAILED", `${cause}. Choose another name, or remove that worktree and branch.`);
  }
  const carried = carries ? await snapshot(from, env) : undefined;
  const warnings = [found ? undefined : await addWorktree(place, start, env)];
  const root = realPath(found ?? usual);
  const gitFolder = realPath(await git(root, ["rev-parse", "--absolute-git-dir"], { env }));
  const worktree = markWorktree(root, gitFolder, { name, source: sourceOf(from), branch, into });
  if (request.project) assignProject(root, request.project);

  const { isMoved, note } = isUsed ? await reuseWorktree(worktree, start, env) : { isMoved: true, note: undefined };
  if (carried) {
    await git(root, ["read-tree", "--reset", "-u", carried], { env });
    await git(root, ["reset", "--quiet"], { env });
  }
  warnings.push(note, ...(isMoved || !found ? await fillWorktree(root, env) : []));
  if (!carried && !into && changed.length > 0) warnings.push(leftOut(changed));

  const folder = join(root, relative(from, realPath(cwd)));
  await mkdir(folder, { recursive: true });
  return { ...worktree, folder, warning: warnings.filter(Boolean).join(" ") || undefined };
}

async function startOf(from: string, into: string | undefined, env: NodeJS.ProcessEnv): Promise<string> {
  const start = (into && (await commitOf(from, `refs/heads/${into}`, env))) || (await commitOf(from, "HEAD", env));
  if (start) return start;
  throw new BridgeError("SPAWN_FAILED", `${quotePath(from)} has no commit for a worktree to start from. Commit first.`);
}

function leftOut(paths: readonly string[]): string {
  const listed = `${paths.slice(0, 3).map(quote).join(", ")}${paths.length > 3 ? ` and ${paths.length - 3} more` : ""}`;
  return `Its worktree leaves out the uncommitted work in ${listed}. To include that, commit first or spawn with --carry (carry: true).`;
}
