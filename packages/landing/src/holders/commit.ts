import { withoutSecrets } from "@bridge-harness/core/guards";
import { hasCode, messageOf } from "@bridge-harness/system";
import type { Passage } from "@bridge-harness/tasks/internal/steward";
import type { Repository } from "../history/repository.ts";
import { keepOnBranch, trailersOf } from "../history/task-refs.ts";
import { cautionAbout } from "./caution.ts";
import { conflictMarkers, submoduleWork, unfitFiles } from "./guards.ts";
import { HoldersWorktree, type Status } from "./worktree.ts";

export interface Committed {
  readonly branch: string;
  readonly base: string;
  readonly commit: string;
  readonly caution?: string;
}

const longestBody = 2000;

/** Commits what a holder has left, as the person would. Undefined if it changed no file. */
export async function commitWork(
  repository: Repository,
  { task }: Passage,
  tip: string,
): Promise<Committed | { readonly objection: string } | undefined> {
  const worktree = new HoldersWorktree(repository, task.way.folder);
  if (worktree.isRebasing) return { objection: "A rebase is unfinished in your worktree. Finish it, or abort it." };
  const [status, { merging }] = [await worktree.status(), worktree];
  const isAtTip = status.head === tip && merging.length === 0;
  const base = isAtTip ? tip : await worktree.git(["merge-base", tip, "HEAD", ...merging], { answers: [0, 1] });
  if (!base) return { objection: `Your worktree shares no history with ${repository.settings.into}. Build on that.` };

  const { changed: paths, added } = base === status.head ? status : await changesSince(worktree, base, status);
  if (paths.length === 0 && status.dirtySubmodules.length === 0) return undefined;
  const unfit = (await unfitFiles(worktree, status, added)) ?? (await submoduleWork(repository, worktree, status));
  if (unfit) return { objection: unfit };

  // Its agent may have switched to a branch of the person's, which must not get our commit.
  if (status.branch && status.branch !== worktree.branch) {
    await worktree.git(["update-ref", "--no-deref", "HEAD", status.head]);
  }
  if (status.changed.length > 0) await worktree.git(["add", "--all", "--sparse"]);
  const objection =
    (await conflictMarkers(worktree, base)) ?? (await runCommit(repository, worktree, messageFor(task)));
  if (objection) return { objection };
  const commit = await worktree.git(["rev-parse", "HEAD"]);
  const branch = await keepOnBranch(repository, task, commit);
  return { branch, base, commit, caution: await cautionAbout(repository, paths, base, commit) };
}

/** What its agent has committed, together with what it has not. */
async function changesSince(
  worktree: HoldersWorktree,
  base: string,
  { untracked }: Status,
): Promise<Pick<Status, "changed" | "added">> {
  const listing = await worktree.git(["diff", "--name-status", "--no-renames", "--no-relative", "-z", base]);
  // Each file's letter and its path are fields of their own.
  const fields = listing.split("\0");
  const tracked = fields.filter((_, index) => index % 2 === 1);
  const added = tracked.filter((_, index) => fields[2 * index] === "A");
  return { changed: [...tracked, ...untracked], added: [...added, ...untracked] };
}

/** There is a commit even if the holder has made its own, so that the hooks see the message that will land. */
async function runCommit(
  repository: Repository,
  worktree: HoldersWorktree,
  input: string,
): Promise<string | undefined> {
  try {
    await worktree.git(["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"], { input });
    return undefined;
  } catch (error) {
    if (!hasCode(error, "GIT_FAILED") || /\.lock'/.test(messageOf(error))) throw error;
    // If no commit can be made at all, as when signing fails, that is for the person to mend. This rejects then.
    await repository.commit(await worktree.git(["write-tree"]), [], input);
    const subject = 'If it objects to the message, start your result with a line "Subject: ...".';
    return `A git hook refused the commit. ${subject}\n${messageOf(error).replace(/^.*? failed in ".*?": /, "")}`;
  }
}

function messageFor(task: Passage["task"]): string {
  const result = withoutSecrets(task.result ?? "", process.env).replaceAll("\0", "");
  const [line = "", subject = task.title] = /^Subject: *(\S.*)/.exec(result) ?? [];
  const body = result.slice(line.length, line.length + longestBody).trim();
  // A holder's words must not pass for a trailer, which would say that another task has landed.
  const words = [subject, body].filter(Boolean).join("\n\n");
  return `${words.replace(/^(?=Task(-Key)?:)/gim, "> ")}\n\n${trailersOf(task)}\n`;
}
