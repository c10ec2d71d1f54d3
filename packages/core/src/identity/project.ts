import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** The top of the git worktree that holds `cwd`, or else `cwd`. Symbolic links are followed, as in `process.cwd()`. */
export function projectRoot(cwd: string): string {
  for (let folder = realPath(cwd); ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return realPath(cwd);
  }
}

export function projectOf(cwd: string): string {
  return basename(projectRoot(cwd)).trim() || "root";
}

/** Where a path leads, through links, even if its last parts do not exist yet. */
export function realPath(typed: string): string {
  const path = resolve(typed);
  if (existsSync(path)) return realpathSync(path);
  if (dirname(path) === path) return path;
  return join(realPath(dirname(path)), basename(path));
}
