import type { Agent } from "@bridge-harness/core";
import { BridgeError } from "@bridge-harness/system";
import { tasks } from "@bridge-harness/tasks";
import { reportText } from "@bridge-harness/usage/internal";
import { follow, isUnfinished, type RunResult } from "./follow.ts";
import { teamStatus } from "./team.ts";
import type { Team } from "./team-file.ts";
import { readTeamRecord, saveTeamRecord } from "./team-record.ts";
import { type TeamUpOptions, teamUp } from "./up.ts";

export interface RunOptions extends TeamUpOptions {
  /** Default: the team's. While the team is up after an earlier run, leaving it out follows that run. */
  readonly goal?: string;
  readonly tell: (line: string) => void;
  readonly signal: AbortSignal;
}

const dayMs = 24 * 60 * 60 * 1000;

/** Starts the team, gives its lead the goal, and follows the work until it ends or nothing can move. */
export async function teamRun(
  person: Agent,
  env: NodeJS.ProcessEnv,
  team: Team,
  options: RunOptions,
): Promise<RunResult> {
  const { tell, signal } = options;
  const which = { name: team.name, folder: person.self.cwd };
  const lead = team.agents.find((member) => member.lead)?.name;
  const [members, board] = await Promise.all([teamStatus(person, env, team), person.feature(tasks).list()]);
  const isLeadUp = members.some(({ name, status }) => name === lead && status !== "offline");
  const earlier = readTeamRecord(env, which)?.run;
  const goal = options.goal || (earlier && isLeadUp ? undefined : team.goal);
  const isBegun = board.some(isUnfinished);
  if (goal && !lead) throw invalid('no agent has "lead": true, so nobody can be given the goal');
  if (!goal && !earlier && !isBegun && team.agents.every((member) => member.tasks.length === 0)) {
    throw invalid('there is nothing to do. Give a goal, as in `bridge-harness team run "GOAL"`');
  }
  const run = (!goal && earlier) || { after: Math.max(0, ...board.map(({ since }) => since)), startedAt: Date.now() };

  const failed = (await teamUp(person, env, team, options)).filter(({ ok }) => !ok).map(({ name }) => name);
  const record = readTeamRecord(env, which);
  if (signal.aborted || failed.length > 0 || !record) {
    const cause = signal.aborted ? "it was interrupted" : `${failed.join(", ")} did not start`;
    const remedy = "Run it again, or stop the members that are up with `bridge-harness team down`";
    throw new BridgeError("SPAWN_FAILED", `the run has not begun: ${cause}. ${remedy}.`);
  }
  await saveTeamRecord(env, { ...record, run });

  const over = new AbortController();
  const during = { tell, signal: AbortSignal.any([signal, over.signal]) };
  const following = follow(person, env, team, { ...record, run }, during).finally(() => over.abort());
  const text = `${isBegun ? "The board has unfinished tasks already, so list them first. " : ""}The team's goal:\n\n${goal}`;
  const asking = goal && lead ? giveGoal(person, lead, text, during) : undefined;
  const [result] = await Promise.all([following, asking]).finally(() => over.abort());
  return result;
}

/** How `team run` ends. */
export function describeRun({ ending, members, report }: RunResult): string {
  if (ending === "left") {
    return "The team is still running. `bridge-harness team run` follows it again, `team attach` shows it, and `team down` stops it.";
  }
  const troubles = members.flatMap(({ name, status, failure }) =>
    failure ? `${name}'s last turn failed: ${failure}` : status === "offline" ? `${name} is offline.` : [],
  );
  return [...(ending === "stalled" ? ["Nothing can move any more.", ...troubles] : []), reportText(report)].join("\n");
}

/** Asking, and not sending, keeps the lead's "I have added ten tasks" from being mail that needs the person. */
async function giveGoal(person: Agent, lead: string, text: string, { tell, signal }: RunOptions): Promise<void> {
  const { answer, failure } = await person.ask(lead, text, { timeoutMs: dayMs, patient: true, signal });
  const words = failure ?? answer?.content;
  if (words) tell(`${lead}: ${words.replaceAll("\n", "\n  ")}`);
}

function invalid(detail: string): BridgeError {
  return new BridgeError("INVALID_INPUT", `${detail}.`);
}
