import { setTimeout as sleep } from "node:timers/promises";
import { loadSettings } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { type Task, tasks } from "@bridge-harness/tasks";
import type { Report } from "@bridge-harness/usage/internal";
import { Progress } from "./progress.ts";
import { readReport } from "./report.ts";
import { type MemberStatus, teamStatus } from "./team.ts";
import type { Team } from "./team-file.ts";
import type { TeamRecord } from "./team-record.ts";

export interface RunResult {
  /** `stalled`: work is left, and nothing is going to move it. `left`: the signal ended only the following. */
  readonly ending: "finished" | "stalled" | "left";
  /** Something landed, and nothing failed or is unfinished. */
  readonly ok: boolean;
  readonly tasks: readonly Task[];
  readonly members: readonly MemberStatus[];
  readonly report: Report;
}

type Sight = Pick<RunResult, "tasks" | "members">;

const lookEveryMs = 500;
/** A task reads as done a moment before its lead has the news, and mail as read a moment before its turn is busy. */
const settledMs = 3000;

/** Shows the work until it has ended, nothing can move, or `signal` aborts. */
export async function follow(
  person: Agent,
  env: NodeJS.ProcessEnv,
  team: Team,
  { into, folder, run }: TeamRecord,
  { tell, signal }: { readonly tell: (line: string) => void; readonly signal: AbortSignal },
): Promise<RunResult> {
  const lead = team.agents.find((member) => member.lead)?.name;
  const names = new Set([person.self.name, ...team.agents.map(({ name }) => name)]);
  const isOurs = (task: Task): boolean =>
    (isUnfinished(task) || task.since > (run?.after ?? 0)) &&
    [task.author, task.assignee].some((name) => names.has(name ?? ""));
  // A dead holder's task goes to another only after its grace period.
  const stalledMs = ((loadSettings(env).limits.taskGraceSeconds ?? 30) + 30) * 1000;
  const progress = new Progress(tell);

  let sight: Sight = { tasks: [], members: [] };
  let ending: RunResult["ending"] = "left";
  for (let stillSince = performance.now(); !signal.aborted; await sleep(lookEveryMs)) {
    try {
      const board = (await person.feature(tasks).list()).filter(isOurs);
      sight = { tasks: board, members: await teamStatus(person, env, team) };
      const isChanged = progress.show(board);
      await progress.showNeeds(person, names);
      progress.showWaits(sight.members);
      if (isChanged || isMoving(sight, lead)) stillSince = performance.now();
    } catch (error) {
      if (!hasCode(error, "BROKER_UNREACHABLE") || performance.now() - stillSince > stalledMs) throw error;
      continue;
    }
    const leader = sight.members.find(({ name }) => name === lead);
    const isHeard = !leader || (leader.status === "idle" && leader.unread === 0);
    const isSettled = isHeard && !sight.tasks.some(({ state }) => state === "open" || state === "working");
    if (performance.now() - stillSince < (isSettled ? settledMs : stalledMs)) continue;
    const isLeadWell = !leader || (leader.status === "idle" && !leader.failure);
    ending = isLeadWell && !sight.tasks.some(isUnfinished) ? "finished" : "stalled";
    break;
  }
  const hasLanded = sight.tasks.some(({ landed }) => landed);
  const ok = ending === "finished" && hasLanded && !sight.tasks.some(({ state }) => state === "failed");
  const report = await readReport(person, env, {
    cwd: folder,
    repository: person.self.repository,
    since: run?.startedAt,
    run: { team: team.name, tasks: sight.tasks, into },
  });
  return { ending, ok, ...sight, report };
}

/**
 * What waits for the person's answer counts, such as their review: the work goes on when they give it. What is stuck
 * does not, such as a task behind a check that fails without it too, or one whose reviewers gave no verdict. A usage
 * limit counts if it is the lead's, or if there is a task that may be waiting for it to end.
 */
export function isMoving({ tasks, members }: Sight, lead?: string): boolean {
  const hasWork = tasks.some(({ state, stuck }) => state === "open" || (state === "working" && !stuck));
  if (members.some(({ name, wait }) => wait && (hasWork || name === lead))) return true;
  const isLanding = ({ state, step, stuck, waiting }: Task): boolean =>
    state === "working" && !stuck && Boolean(waiting || step);
  return members.some(({ status, paused }) => paused || !["idle", "offline"].includes(status)) || tasks.some(isLanding);
}

export function isUnfinished({ state }: Task): boolean {
  return state === "open" || state === "blocked" || state === "working";
}
