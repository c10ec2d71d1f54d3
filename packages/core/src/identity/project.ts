import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/**
 * The top of the git worktree that holds `cwd`, or else `cwd`.
 * @internal
 */
export function projectRoot(cwd: string): string {
  for (let folder = resolve(cwd); ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return resolve(cwd);
  }
}

/** @internal */
export function projectOf(cwd: string): string {
  return basename(projectRoot(cwd)).trim() || "root";
}
