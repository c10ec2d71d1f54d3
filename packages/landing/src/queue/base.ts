import { quotePath } from "@bridge-harness/system";
import type { Ref } from "../history/repository.ts";
import { listed } from "../holders/guards.ts";
import { readFirstCheck, saveFirstCheck } from "../settings/settings.ts";
import { hasLanded } from "../worktrees/landed.ts";
import type { Line, Parked } from "./line.ts";

/** Merges in what the base has gained. Like any change, that lands only if it passes the check. */
export async function mergeBase(line: Line, signal: AbortSignal): Promise<Parked | undefined> {
  const { repository, branch, checker, needs } = line;
  const { base, into, source } = repository.settings;
  const name = base.branch ?? base.commit.slice(0, 10);
  const refuse = (cause: string, remedy: string, detail?: string): undefined =>
    void needs.set("base", { summary: `${into} lacks the latest of ${name}, as ${cause}`, remedy, detail });

  for (;;) {
    const tip = await branch.tip();
    if (await repository.contains(tip.commit, base.commit)) return void needs.set("base", undefined);
    if (tip.checkout) {
      refuse("it is checked out", `Switch ${quotePath(tip.checkout)} to another branch.`);
      return { at: tip };
    }
    // After a squash or a rebase, git would set the branch's work against what the person has made of it since.
    const merge = (await hasLanded(source, tip.commit, base.commit, repository.env))
      ? { tree: await repository.git(["rev-parse", `${base.commit}^{tree}`]) }
      : await repository.merge(tip.commit, base.commit);
    if ("conflicts" in merge) {
      return refuse(
        "they conflict",
        `Merge ${into} into ${name} yourself, and run \`bridge-harness team up\`.`,
        listed(merge.conflicts),
      );
    }
    const commit = (await repository.contains(base.commit, tip.commit))
      ? base.commit
      : await repository.commit(merge.tree, [tip.commit, base.commit], `Merge ${name} into ${into}\n`);
    const { passed, report } = await checker.check({ commit, tree: merge.tree }, signal);
    if (!passed) {
      return refuse("the check fails with it", `Mend ${name}, and run \`bridge-harness team up\`.`, report.slice(-500));
    }
    if (!(await branch.tip()).checkout) await branch.move(tip.commit, commit);
  }
}

/** Whether the check passes on the landing branch as it is. The person is told if it does not. */
export async function checkBranch(
  { repository, checker, needs }: Line,
  tip: Ref,
  signal: AbortSignal,
): Promise<boolean> {
  const { settings } = repository;
  const { id, into, startedAt, work } = settings;
  if (!work?.check) return true;
  const { passed, report } = await checker.checkTip(tip, signal);
  if (!readFirstCheck(settings, process.env))
    await saveFirstCheck(id, { startedAt, passed, output: report }, process.env);
  const trouble = {
    summary: `The check fails on ${into} before any task's change`,
    detail: report.slice(-500),
    remedy:
      "Only a task that makes it pass can land. Add one, or mend the base or work.check and run `bridge-harness team up`.",
  };
  needs.set("branch", passed ? undefined : trouble);
  return passed;
}
