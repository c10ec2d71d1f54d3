import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { checkoutOf } from "@bridge-harness/core/internal";
import { readIfThere, readStored, saveFileSync } from "@bridge-harness/system/files";
import { type Format, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";

interface Mark {
  /** Whose it is. */
  readonly name: string;
  /** The person's checkout, which it was made from. */
  readonly source: string;
  /** Absent if it is detached: such a worktree holds nobody's work. */
  readonly branch?: string;
  /** The landing branch of its team. */
  readonly into?: string;
  /** From 1, and different for each of the repository's worktrees. */
  readonly number: number;
}

export interface OwnWorktree extends Mark {
  readonly root: string;
}

/** It lies in the worktree's git folder, so it is never committed and goes when the worktree does. */
const markFile = "bridge-harness-worktree.json";

const format: Format<Mark> = {
  schema: z.object({
    name: z.string(),
    source: z.string(),
    branch: z.optional(z.string()),
    into: z.optional(z.string()),
    number: z.int(),
  }),
};

/** The worktree that holds `folder`, if we made it. */
export function ownWorktree(folder: string): OwnWorktree | undefined {
  const checkout = checkoutOf(folder);
  const mark = checkout && readMark(checkout.gitFolder);
  return checkout && mark && { ...mark, root: checkout.root };
}

/** All that we made in a repository, also those whose folder has gone. `commonFolder` is its `.git`. */
export function ownWorktrees(commonFolder: string): OwnWorktree[] {
  return gitFoldersIn(join(commonFolder, "worktrees")).flatMap((gitFolder) => {
    const [mark, link] = [readMark(gitFolder), readIfThere(join(gitFolder, "gitdir"))];
    return mark && link ? { ...mark, root: dirname(resolve(gitFolder, link.trim())) } : [];
  });
}

/** Says that a worktree is ours. It keeps its number, or gets the lowest that is free. */
export function markWorktree(root: string, gitFolder: string, mark: Omit<Mark, "number">): OwnWorktree {
  const others = gitFoldersIn(dirname(gitFolder)).filter((other) => other !== gitFolder);
  const isTaken = (number: number): boolean => others.some((other) => readMark(other)?.number === number);
  for (let number = readMark(gitFolder)?.number ?? 1; ; number++) {
    if (isTaken(number)) continue;
    saveFileSync(join(gitFolder, markFile), toStored(format, { ...mark, number }));
    // Another process may have chosen it at the same moment.
    if (!isTaken(number)) return { ...mark, number, root };
  }
}

/** What a program that runs in the worktree is told, so that it can choose ports of its own. */
export function worktreeVariables({ number }: Pick<OwnWorktree, "number">): Record<string, string> {
  return { BRIDGE_WORKTREE_NUMBER: `${number}` };
}

function gitFoldersIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}

function readMark(gitFolder: string): Mark | undefined {
  const path = join(gitFolder, markFile);
  return readStored(format, path);
}
