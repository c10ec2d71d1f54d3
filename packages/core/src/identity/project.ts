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

/** Absolute, and with no symbolic link in it if it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}
