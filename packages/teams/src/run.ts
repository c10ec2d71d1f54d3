import { setTimeout as sleep } from "node:timers/promises";
import { loadSettings } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import type { WorkState } from "@bridge-harness/landing";
import { BridgeError, hasCode } from "@bridge-harness/system";
import { type Task, tasks } from "@bridge-harness/tasks";
import { Progress } from "./progress.ts";
import { type MemberStatus, teamStatus } from "./team.ts";
import type { Team } from "./team-file.ts";
import { readTeamRecord, saveTeamRecord, type TeamRecord } from "./team-record.ts";
import { type TeamUpOptions, teamUp } from "./up.ts";

export interface RunOptions extends TeamUpOptions {
  /** Default: the team's. While a run has not ended, leaving it out follows that run. */
  readonly goal?: string;
}

export interface RunResult {
  /** `stalled`: work is left, and nothing is going to move it. `left`: the signal ended only the following. */
  readonly ending: "finished" | "stalled" | "left";
  /** Something landed, and nothing failed or is unfinished. */
  readonly ok: boolean;
  readonly tasks: readonly Task[];
  readonly members: readonly MemberStatus[];
  readonly work?: WorkState;
}

type Sight = Pick<RunResult, "tasks" | "members">;

const lookEveryMs = 500;
/** A task reads as done a moment before its lead has the news, and mail as read a moment before its turn is busy. */
const settledMs = 3000;
const dayMs = 24 * 60 * 60 * 1000;

/** Starts the team, gives its lead the goal, and follows the work until it ends or nothing can move. */
export async function teamRun(
  person: Agent,
  env: NodeJS.ProcessEnv,
  team: Team,
  options: RunOptions,
): Promise<RunResult> {
  const { tell = () => {}, signal } = options;
  const which = { name: team.name, folder: person.self.cwd };
  const lead = team.agents.find((member) => member.lead)?.name;
  const isLeadUp = (await teamStatus(person, env, team)).some(
    ({ name, status }) => name === lead && status !== "offline",
  );
  const unended = readTeamRecord(env, which)?.run;
  const goal = options.goal || (unended && isLeadUp ? undefined : team.goal);
  if (goal && !lead) throw invalid('no agent has "lead": true, so nobody can be given the goal');
  if (!goal && !unended && team.agents.every((member) => member.tasks.length === 0)) {
    throw invalid('there is nothing to do. Give a goal, as in `bridge-harness team run "GOAL"`');
  }
  const run = unended ?? { after: Math.max(0, ...(await person.feature(tasks).list()).map(({ since }) => since)) };

  const failed = (await teamUp(person, env, team, options)).filter(({ ok }) => !ok).map(({ name }) => name);
  const record = readTeamRecord(env, which);
  if (signal?.aborted) return { ending: "left", ok: false, tasks: [], members: [] };
  if (failed.length > 0 || !record) {
    const remedy = "Mend that and run it again, or stop the others with `bridge-harness team down`";
    throw new BridgeError("SPAWN_FAILED", `${failed.join(", ")} did not start, so the run has not begun. ${remedy}.`);
  }
  await saveTeamRecord(env, { ...record, run });

  const over = new AbortController();
  const asking = goal && lead ? giveGoal(person, lead, goal, over.signal, tell) : undefined;
  try {
    const result = await follow(person, env, team, { ...record, run }, { tell, signal, asking });
    if (result.ending !== "left") await saveTeamRecord(env, { ...record, run: undefined });
    return result;
  } finally {
    over.abort();
    await Promise.allSettled([asking]);
  }
}

/** Asking, and not sending, keeps the lead's "I have added ten tasks" from being mail that needs the person. */
async function giveGoal(
  person: Agent,
  lead: string,
  goal: string,
  signal: AbortSignal,
  tell: (line: string) => void,
): Promise<void> {
  const { answer, failure } = await person.ask(lead, `The team's goal:\n\n${goal}`, { timeoutMs: dayMs, signal });
  const words = failure ?? answer?.content;
  if (words) tell(`${lead}: ${words.replaceAll("\n", "\n  ")}`);
}

async function follow(
  person: Agent,
  env: NodeJS.ProcessEnv,
  team: Team,
  { into, folder, run }: TeamRecord,
  { tell, signal, asking }: { tell: (line: string) => void; signal?: AbortSignal; asking?: Promise<void> },
): Promise<RunResult> {
  const lead = team.agents.find((member) => member.lead)?.name;
  const names = new Set([person.self.name, ...team.agents.map(({ name }) => name)]);
  const isOurs = (task: Task): boolean =>
    (isUnfinished(task) || task.since > (run?.after ?? 0)) &&
    [task.author, task.assignee].some((name) => names.has(name ?? ""));
  const readWork = async (): Promise<WorkState | undefined> =>
    into ? (await import("@bridge-harness/landing")).readWork({ cwd: folder, into }, env) : undefined;
  // A dead holder's task goes to another only after its grace period.
  const stalledMs = ((loadSettings(env).limits.taskGraceSeconds ?? 30) + 30) * 1000;
  const progress = new Progress(tell);
  // If the goal cannot be sent, that ends the run.
  const refusal = new Promise<never>((_, reject) => asking?.catch(reject));
  refusal.catch(() => undefined);

  let sight: Sight = { tasks: [], members: [] };
  let ending: RunResult["ending"] = "left";
  for (let stillSince = performance.now(); !signal?.aborted; await Promise.race([sleep(lookEveryMs), refusal])) {
    try {
      const board = (await person.feature(tasks).list()).filter(isOurs);
      sight = { tasks: board, members: await teamStatus(person, env, team) };
      const isChanged = progress.show(board);
      await progress.showNeeds(person, names);
      if (isChanged || isMoving(sight)) stillSince = performance.now();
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
  return { ending, ok, ...sight, work: await readWork() };
}

/** What waits for the person counts: they have been told, and the work goes on when they answer. */
function isMoving({ tasks, members }: Sight): boolean {
  const isLanding = ({ state, step, stuck, waiting }: Task): boolean =>
    state === "working" && Boolean(waiting || (!stuck && (step === "check" || step === "land")));
  return members.some(({ status, paused }) => paused || !["idle", "offline"].includes(status)) || tasks.some(isLanding);
}

function isUnfinished({ state }: Task): boolean {
  return state === "open" || state === "blocked" || state === "working";
}

function invalid(detail: string): BridgeError {
  return new BridgeError("INVALID_INPUT", `${detail}.`);
}
