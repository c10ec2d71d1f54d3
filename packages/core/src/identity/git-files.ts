// Every agent reads these as it starts, which a git process would slow down.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, watch } from "node:fs";
import { join, resolve } from "node:path";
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

/** The first value of each key, such as `remote.origin.url`, in lower case. Included files are not read. */
export function readConfig(commonFolder: string): Map<string, string> {
  const values = new Map<string, string>();
  let section = "";
  for (const line of textOf(commonFolder, "config").split("\n")) {
    const [header = "", name, subsection] = /^\s*\[([\w.-]+)(?:\s+"(.*?)")?\]/.exec(line) ?? [];
    if (name) section = subsection === undefined ? name : `${name}.${subsection}`;
    const [, key, written] =
      /^\s*([\w-]+)\s*=((?:\\.|"(?:\\.|[^"\\])*"|[^"\\#;])*)/.exec(line.slice(header.length)) ?? [];
    const value = written?.trim().replace(/\\(.)|"/g, "$1");
    const path = `${section}.${key}`.toLowerCase();
    if (value && !values.has(path)) values.set(path, value);
  }
  return values;
}

/** Nothing for a detached `HEAD`, unless that is only while a branch is rebased. */
export function readBranch(gitFolder: string): string | undefined {
  const ref =
    /^ref: *(.+)/.exec(textOf(gitFolder, "HEAD"))?.[1] ??
    (textOf(gitFolder, "rebase-merge", "head-name") || textOf(gitFolder, "rebase-apply", "head-name"));
  // A repository that keeps its refs in a reftable has only this placeholder in `HEAD`.
  const branch = ref === "refs/heads/.invalid" ? askGit(gitFolder) : /^refs\/heads\/(.+)/.exec(ref)?.[1];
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

function askGit(gitFolder: string): string | undefined {
  try {
    const args = ["--git-dir", gitFolder, "branch", "--show-current"];
    return execFileSync("git", args, { encoding: "utf8", stdio: "pipe", timeout: 2000, windowsHide: true }).trim();
  } catch {
    return undefined;
  }
}
