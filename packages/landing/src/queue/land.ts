import { fold } from "@bridge-harness/core/internal";
import { quotePath } from "@bridge-harness/system";
import type { Passage, Wait } from "@bridge-harness/tasks/internal/steward";
import type { Ref } from "../history/repository.ts";
import { findLanding, refOf, tasksThatChanged, trailersOf } from "../history/task-refs.ts";
import { listed } from "../holders/guards.ts";
import { reviewsOf } from "../settings/settings.ts";
import { checkBranch } from "./base.ts";
import type { Line, Parked } from "./line.ts";

/**
 * Takes a committed task as far as it can go: back to its holder, to its reviewer, or onto the branch. It asks git
 * first whether the task has landed, so it is safe to run again after a crash at any point.
 */
export async function land(line: Line, seen: Passage, signal: AbortSignal): Promise<Parked | undefined> {
  const { repository, branch, checker, steward } = line;
  const { into } = repository.settings;
  const { task } = seen;
  const { commit: work = "" } = task.way;
  const approvals = provenApprovals(line, seen);
  const isApproved = approvals.length >= reviewsOf(repository.settings).length;
  const hasLanded = [`update ${refOf(task, "landed")} ${work}`];
  const { tree, message } = await readCommit(line, seen, work);

  for (let passage: Passage | undefined = seen; passage; ) {
    const tip = await branch.tip();
    // A first attempt that is built on the tip itself needs no merge, and cannot have landed.
    const isOnTip = task.way.base === tip.commit && !task.earlier;
    const [earlier, merge] = isOnTip
      ? [undefined, { tree }]
      : await Promise.all([findLanding(repository, task, tip.commit), repository.merge(tip.commit, work)]);
    if (earlier || ("tree" in merge && merge.tree === tip.tree)) {
      await repository.updateRefs("land", hasLanded);
      return void (await steward.finish(passage, earlier && { into, ...earlier }));
    }
    if ("conflicts" in merge) {
      return void (await steward.sendBack(passage, await describeConflict(line, merge.conflicts, work, tip)));
    }
    if (tip.checkout && passage.hold.step === "land")
      return park(line, passage, tip, { wait: checkedOut(into, tip.checkout) });

    const candidate = { tree: merge.tree, commit: await repository.commit(merge.tree, [tip.commit], message) };
    const takesTime = checker.isDue(candidate.tree);
    const { passed, report } = await checker.check(candidate, signal);
    if (!passed) {
      if (!(await checkBranch(line, tip, signal))) {
        // Its holder hears of this only if the task is retried.
        const feedback = `The check fails with your work, as it does on ${into} without it: ${report}`;
        return park(line, passage, tip, { wait: failsAnyway(into, task.id, report), feedback });
      }
      const others = passage.task.way.base === tip.commit ? "" : `, merged with what has landed on ${into} since`;
      return void (await steward.sendBack(passage, `The check failed on your work${others}: ${report}`));
    }
    if (!isApproved) return void (await steward.advance(passage, { step: "review", approvals, wait: undefined }));

    const now = takesTime ? await branch.tip() : tip;
    if (now.commit !== tip.commit) continue;
    if (now.checkout) return park(line, passage, now, { wait: checkedOut(into, now.checkout), step: "land" });
    passage = await steward.seal(passage);
    if (!passage || !(await move(line, passage, tip, candidate.commit, hasLanded))) continue;
    await steward.finish(passage, { into, base: tip.commit, commit: candidate.commit });
    line.needs.set("branch", undefined);
    break;
  }
  return undefined;
}

/** Without the person's proof, their review and those after it are still to come, whatever the board says. */
function provenApprovals({ repository, steward }: Line, passage: Passage): readonly string[] {
  const { approvals = [] } = passage.task.way;
  const persons = reviewsOf(repository.settings).map(fold).indexOf("user");
  return persons < 0 || steward.isApprovedByPerson(passage) ? approvals : approvals.slice(0, persons);
}

/** A task whose landing was refused, as by a remote's rules, can be cancelled again. */
async function move(line: Line, passage: Passage, tip: Ref, to: string, also: readonly string[]): Promise<boolean> {
  try {
    return await line.branch.move(tip.commit, to, also);
  } catch (error) {
    const isUnmoved = (await line.branch.tip()).commit === tip.commit;
    if (isUnmoved) await line.steward.advance(passage, { sealedAt: undefined });
    throw error;
  }
}

/** The message of the task's own commit is the one that lands: the person's hooks have seen it, and may have added to it. */
async function readCommit(
  { repository }: Line,
  { task }: Passage,
  work: string,
): Promise<{ readonly tree: string; readonly message: string }> {
  const object = await repository.git(["cat-file", "commit", work]);
  const words = object.slice(object.indexOf("\n\n") + 2);
  const trailers = trailersOf(task);
  const hasTrailers = trailers.split("\n").every((trailer) => words.split("\n").includes(trailer));
  const tree = object.slice("tree ".length, object.indexOf("\n"));
  return { tree, message: hasTrailers ? `${words}\n` : `${words}\n\n${trailers}\n` };
}

async function describeConflict(
  { repository }: Line,
  files: readonly string[],
  work: string,
  tip: Ref,
): Promise<string> {
  const others = await tasksThatChanged(repository, files, work, tip.commit);
  const theirs = others.length > 0 ? others.join(" and ") : "a change";
  return `It conflicts with ${theirs} on ${repository.settings.into}, in ${listed(files)}.`;
}

async function park(
  { steward }: Line,
  passage: Passage,
  at: Ref,
  progress: Partial<Passage["task"]["way"]>,
): Promise<Parked> {
  await steward.advance(passage, { ...progress, sealedAt: undefined });
  return { at };
}

function checkedOut(into: string, checkout: string): Wait {
  const remedy = `Switch ${quotePath(checkout)} to another branch, or look with \`git switch --detach\`.`;
  return { kind: "landing", reason: `to land, as ${into} is checked out`, remedy };
}

function failsAnyway(into: string, id: string, report: string): Wait {
  const remedy = `Add a task that makes the check pass, and this one is checked again. If this one was meant to, retry ${id}.`;
  const reason = `for the check to pass on ${into}, where it fails without this task too`;
  return { kind: "landing", reason, detail: report.slice(-500), remedy, isStuck: true };
}
