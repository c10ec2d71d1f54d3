import { plural } from "@bridge-harness/system";
import type { Task } from "@bridge-harness/tasks";
import type { RunResult } from "./follow.ts";
import { needLine, taskLine } from "./progress.ts";

/** What the person reads when they come back. */
export function describeRun({ ending, tasks, members, work, needs = [] }: RunResult): string {
  if (ending === "left") {
    return "The team is still running. `bridge-harness team run` follows it again, `team attach` shows it, and `team down` stops it.";
  }
  const [landed, others] = [tasks.filter((task) => task.landed), tasks.filter((task) => !task.landed)];
  const troubles = members.flatMap(({ name, status, failure }) =>
    failure ? `${name}'s last turn failed: ${failure}` : status === "offline" ? `${name} is offline.` : [],
  );
  const list = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [heading, ...lines.map((each) => `  ${each.replaceAll("\n", "\n    ")}`)] : [];
  return [
    ...(ending === "stalled" ? ["Nothing can move any more.", ...troubles] : []),
    ...(work?.baseCheck === "failed" ? [`The check fails on ${work.base} itself.`] : []),
    ...(landed.length === 0 ? [tasks.length === 0 ? "Nothing landed: no task was added." : "Nothing landed."] : []),
    ...list(`${plural(landed.length, "task")} landed on ${work?.into}:`, landed.map(whatLanded)),
    ...list("Not landed:", others.map(whyNot)),
    ...list("Still needs you:", needs.map(needLine)),
    ...(work && work.ahead > 0 ? list("To merge it:", [work.mergeCommand]) : []),
  ].join("\n");
}

/** A check that was weakened still passes, so what the landing has pointed out in the result is repeated here. */
function whatLanded({ id, title, commit = "", result }: Task): string {
  return [`${id}  ${commit.slice(0, 7)}  ${title}`, ...(result?.match(/^Note: it changes .*/gm) ?? [])].join("\n");
}

function whyNot(task: Task): string {
  const { result, branch, stuck, state } = task;
  const why = state === "failed" || state === "cancelled" ? result?.slice(-1000) : stuck;
  return [taskLine(task), why, branch && `Its work is on ${branch}.`].filter(Boolean).join("\n");
}
