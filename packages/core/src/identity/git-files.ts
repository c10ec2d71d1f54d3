// An agent reads these again and again, which a git process for each would slow down.

import { readFileSync, statSync, watch } from "node:fs";
import { join, resolve } from "node:path";
import { gitSync } from "@bridge-harness/system";
import { realPath } from "./project.ts";

const largestFile = 4 * 1024 * 1024;

/** Empty for a file that is missing or unusable: an agent in a damaged checkout still joins. */
export function textOf(...path: string[]): string {
  try {
    const file = statSync(join(...path), { throwIfNoEntry: false });
    return file?.isFile() && file.size <= largestFile ? readFileSync(join(...path), "utf8").trim() : "";
  } catch {
    return "";
  }
}

/** Where git keeps what belongs to one worktree, such as `HEAD`. */
export function gitFolderOf(root: string): string {
  const linked = /^gitdir: *(.+)/.exec(textOf(root, ".git"))?.[1];
  return realPath(resolve(root, linked ?? ".git"));
}

/** Where it keeps what all worktrees share, such as `config`. */
export function commonFolderOf(gitFolder: string): string {
  return realPath(resolve(gitFolder, textOf(gitFolder, "commondir")));
}

/** Nothing for a detached `HEAD`, unless that is only while a branch is rebased. */
export function readBranch(gitFolder: string): string | undefined {
  const ref =
    /^ref: *(.+)/.exec(textOf(gitFolder, "HEAD"))?.[1] ??
    (textOf(gitFolder, "rebase-merge", "head-name") || textOf(gitFolder, "rebase-apply", "head-name"));
  // A repository that keeps its refs in a reftable has only this placeholder in `HEAD`.
  const branch =
    ref === "refs/heads/.invalid"
      ? gitSync(gitFolder, ["branch", "--show-current"])?.trim()
      : /^refs\/heads\/(.+)/.exec(ref)?.[1];
  return branch?.slice(0, 255) || undefined;
}

/** Calls `listener` when the branch may have changed, and does not keep the process alive. Returns what stops it. */
export function watchBranch(gitFolder: string, listener: () => void): () => void {
  const [folder, file] = textOf(gitFolder, "reftable", "tables.list") ? ["reftable", "tables.list"] : ["", "HEAD"];
  try {
    const watcher = watch(join(gitFolder, folder), { persistent: false }, (_, changed) => {
      if (!changed || changed === file) listener();
    });
    watcher.on("error", () => watcher.close());
    return () => watcher.close();
  } catch {
    // The system has no watches left. The agent's heartbeat reads the branch too.
    return () => {};
  }
}
