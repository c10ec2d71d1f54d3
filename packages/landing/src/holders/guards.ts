// What goes back to its holder in place of being committed. Each resolves with the objection, if there is one.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { looksLikeSecret } from "@bridge-harness/core/guards";
import { quotePath } from "@bridge-harness/system";
import type { Repository } from "../history/repository.ts";
import { hasOwnCommits } from "../worktrees/submodules.ts";
import type { HoldersWorktree, Status } from "./worktree.ts";

const mostFiles = 5000;
const largestFile = 25 * 1024 * 1024;

/** It runs before anything is staged, so that no such file gets into git. `added` are those that the base lacks. */
export async function unfitFiles(
  worktree: HoldersWorktree,
  { changed, nested }: Status,
  added: readonly string[],
): Promise<string | undefined> {
  const remedy = "Remove them, or add them to .gitignore.";
  if (changed.length > mostFiles) {
    return `${changed.length} files are uncommitted, such as ${listed(changed)}, and the limit is ${mostFiles}. ${remedy}`;
  }
  if (nested.length > 0) {
    return `These are git repositories of their own, so their files would not land: ${listed(nested)}. Remove their .git, or add them to .gitignore.`;
  }
  const secrets: string[] = [];
  for (const path of added) if (await looksLikeSecret(join(worktree.root, path))) secrets.push(path);
  if (secrets.length > 0) return `These new files look like secrets: ${listed(secrets)}. ${remedy}`;

  const sizeOf = (path: string): number => lstatSync(join(worktree.root, path), { throwIfNoEntry: false })?.size ?? 0;
  const large = [...new Set([...changed, ...added])].filter((path) => sizeOf(path) > largestFile);
  const oversized = await outsideLfs(worktree, large);
  return oversized.length > 0 ? `These files are larger than 25 MiB: ${listed(oversized)}. ${remedy}` : undefined;
}

/** Only a submodule's commit lands, and nobody else could fetch one that was made in this worktree. */
export async function submoduleWork(
  { settings, env }: Repository,
  { root }: HoldersWorktree,
  { dirtySubmodules }: Status,
): Promise<string | undefined> {
  const remedy = "Work inside a submodule cannot land. Undo it, or fail the task and say what the submodule needs.";
  if (dirtySubmodules.length > 0) return `You have changed files in ${listed(dirtySubmodules)}. ${remedy}`;
  return (await hasOwnCommits(root, settings.source, env)) ? `A submodule has commits of yours. ${remedy}` : undefined;
}

/** Only lines that the task added count, so a file that shows a conflict on purpose can still be edited. */
export async function conflictMarkers(worktree: HoldersWorktree, base: string): Promise<string | undefined> {
  const search = ["--cached", "--patch", "--unified=0", "--find-renames", "-G^(<{7}|>{7})( |$)"];
  const patches = (await worktree.git(["-c", "core.quotePath=false", "diff-index", ...search, base])).split(/^diff /m);
  const marked = patches
    .filter((patch) => /^\+(<{7}|>{7})( |$)/m.test(patch))
    .map((patch) => /^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(patch)?.[1] ?? "");
  if (marked.length === 0) return undefined;
  return `Conflict markers are left in ${listed(marked)}. Edit each place so that both changes work.`;
}

export function listed(paths: readonly string[]): string {
  const rest = paths.length > 10 ? ` and ${paths.length - 10} more` : "";
  return `${paths.slice(0, 10).map(quotePath).join(", ")}${rest}`;
}

async function outsideLfs(worktree: HoldersWorktree, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const fields = (await worktree.git(["check-attr", "-z", "--stdin", "filter"], { input: paths.join("\0") })).split(
    "\0",
  );
  return paths.filter((_, index) => fields[3 * index + 2] !== "lfs");
}
