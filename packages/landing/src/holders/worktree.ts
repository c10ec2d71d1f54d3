import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { checkoutOf, realPath } from "@bridge-harness/core/internal";
import { BridgeError, quotePath } from "@bridge-harness/system";
import { readIfThere, readStored, saveFile } from "@bridge-harness/system/files";
import { type Format, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import type { Repository } from "../history/repository.ts";
import type { TaskKey } from "../history/task-refs.ts";
import { ownWorktree } from "../worktrees/index.ts";

/** The task whose work a worktree has. */
export interface Serving extends TaskKey {
  /** The attempt for which it was made ready, and what its holder is told of that. */
  readonly handover: string;
  readonly briefing: string;
}

export interface Status {
  readonly head: string;
  /** Absent for a detached `HEAD`. */
  readonly branch?: string;
  /** The paths that differ from `HEAD`, and those of them that git does not know. */
  readonly changed: readonly string[];
  readonly untracked: readonly string[];
  /** The files that `HEAD` lacks, staged or not. */
  readonly added: readonly string[];
  /** Folders that are repositories of their own, and no submodules. */
  readonly nested: readonly string[];
  /** Submodules with uncommitted files. */
  readonly dirtySubmodules: readonly string[];
}

const format: Format<Serving> = {
  schema: z.object({ id: z.string(), token: z.string(), handover: z.string(), briefing: z.string() }),
};
/** How many fields come before the path, in each kind of line that `git status` prints. */
const fieldsBeforePath: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** A worktree in which an agent does tasks. */
export class HoldersWorktree {
  readonly root: string;
  readonly branch: string;
  readonly #repository: Repository;
  readonly #gitFolder: string;

  /** An agent can rewrite the `.git` file of its worktree, and git would run whatever the new repository says. */
  constructor(repository: Repository, root: string) {
    const [gitFolder, branch] = [checkoutOf(root)?.gitFolder, ownWorktree(root)?.branch];
    const ours = realPath(join(repository.settings.commonFolder, "worktrees"));
    if (!gitFolder || !branch || dirname(realPath(gitFolder)) !== ours) {
      throw new BridgeError(
        "NO_WORKTREE",
        `${quotePath(root)} is no longer a worktree of ours. Start its agent again.`,
      );
    }
    this.root = root;
    this.branch = branch;
    this.#repository = repository;
    this.#gitFolder = gitFolder;
  }

  git(args: readonly string[], options?: Parameters<Repository["git"]>[1]): Promise<string> {
    return this.#repository.gitIn(this.root, args, options);
  }

  async status(): Promise<Status> {
    const options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames", "--untracked-files=all"];
    const lines = (await this.git(["status", ...options, "--ignore-submodules=none"])).split("\0");
    const header = (name: string): string => lines.find((line) => line.startsWith(`# ${name} `))?.split(" ")[2] ?? "";
    const paths = (...starts: string[]): string[] =>
      lines
        .filter((line) => starts.some((start) => line.startsWith(start)))
        .map((line) => line.split(" ").slice(fieldsBeforePath[line.charAt(0)]).join(" "));
    const branch = header("branch.head");
    return {
      head: header("branch.oid"),
      branch: branch === "(detached)" ? undefined : branch,
      changed: paths("1", "u", "?"),
      untracked: paths("?"),
      added: paths("1 A.", "1 AM", "1 .A", "?"),
      nested: paths("?").filter((path) => path.endsWith("/")),
      dirtySubmodules: lines.flatMap((line) => /^1 .. S.(?:M.|.U) (?:\S+ ){5}(.*)/s.exec(line)?.[1] ?? []),
    };
  }

  /** The commits that an unfinished merge is bringing in. */
  get merging(): string[] {
    return readIfThere(join(this.#gitFolder, "MERGE_HEAD"))?.match(/^[\da-f]+$/gm) ?? [];
  }

  /** Whether its agent has stopped halfway through a rebase, so that `HEAD` lacks some of its commits. */
  get isRebasing(): boolean {
    return ["rebase-merge", "rebase-apply"].some((name) => existsSync(join(this.#gitFolder, name)));
  }

  get serving(): Serving | undefined {
    return readStored(format, this.#servingFile);
  }

  setServing(serving: Serving | undefined): Promise<void> {
    return serving ? saveFile(this.#servingFile, toStored(format, serving)) : rm(this.#servingFile, { force: true });
  }

  /** It goes when the worktree does. */
  get #servingFile(): string {
    return join(this.#gitFolder, "bridge-harness-task.json");
  }
}
