import { devNull } from "node:os";
import { basename, join, relative } from "node:path";
import type { DenyRule } from "@bridge-harness/core/guards";
import { isWithin, realPath } from "@bridge-harness/core/internal";
import { withScratchFolder } from "@bridge-harness/headless";
import { git } from "@bridge-harness/system";
import type { Change } from "./change.ts";

/**
 * Lends a folder that has the files as they are after the change. For commits that is a worktree of its own, so that
 * reviewers see nothing uncommitted, and the person can work on.
 */
export function withCheckout<T>(
  { root, commit }: Change,
  env: NodeJS.ProcessEnv,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  if (!commit) return use(root);
  const worktree = (...args: string[]): Promise<string> =>
    git(root, ["-c", `core.hooksPath=${devNull}`, "worktree", ...args], { env });
  return withScratchFolder(async (scratch) => {
    const folder = join(scratch, basename(root));
    await worktree("add", "--quiet", "--detach", folder, commit);
    try {
      return await use(folder);
    } finally {
      await worktree("remove", "--force", folder);
    }
  });
}

/** The person's deny rules, for a checkout that lacks the settings which they did not commit. */
export function rulesIn(checkout: string, { root, rules }: Change): DenyRule[] {
  return rules.flatMap((rule) => {
    const folder = realPath(rule.folder);
    return isWithin(root, folder) ? [rule, { ...rule, folder: join(checkout, relative(root, folder)) }] : rule;
  });
}
