import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { type GitOptions, runGit } from "@bridge-harness/system";
import { projectRoot } from "../identity/project.ts";

/** Stands for the uncommitted work, in the place of a path. */
export const diffOfWork = "git:diff";

const noHooks = ["-c", "core.fsmonitor=false", "-c", `core.hooksPath=${devNull}`];

export const isRepository = (folder: string): boolean => existsSync(join(folder, ".git"));

/** No approval was asked for these calls, so they start none of the repository's hooks. An exit with 1 is git's "no". */
export async function askGit(root: string, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  return (await runGit(root, [...noHooks, ...args], { answers: [0, 1], timeoutMs: 20_000, ...options })).stdout;
}

/**
 * A submodule or a nested repository answers for its own files, and the one around it for the whole of it. A tracked
 * file is never ignored.
 */
export async function isIgnoredUnder(root: string, path: string): Promise<boolean> {
  if (path === root) return false;
  const { owner, inOwner } = placeOf(path);
  if (!isRepository(owner)) return false;
  return (await askGit(owner, ["check-ignore", "--", inOwner])).length > 0 || isIgnoredUnder(root, owner);
}

export async function isCommitted(path: string): Promise<boolean> {
  const { owner, inOwner } = placeOf(path);
  return isRepository(owner) && (await askGit(owner, ["rev-parse", "--verify", "-q", `HEAD:${inOwner}`])).length > 0;
}

function placeOf(path: string): { owner: string; inOwner: string } {
  const owner = projectRoot(dirname(path));
  // With `./`, a leading colon is no pathspec magic.
  return { owner, inOwner: `./${relative(owner, path).replaceAll(sep, "/")}` };
}
