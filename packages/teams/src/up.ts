import { relative } from "node:path";
import { type Agent, projectRoot } from "@bridge-harness/core/internal";
import { missingReviewers } from "@bridge-harness/landing/reviewers";
import { outsideRepository, quote } from "@bridge-harness/system";
import { tasks } from "@bridge-harness/tasks";
import { declareBudgets } from "./budgets.ts";
import { changesBetween } from "./changes.ts";
import { hostFor } from "./launch.ts";
import { launchOfMember, type MemberLaunch } from "./members.ts";
import { describeSpawned } from "./request.ts";
import { startAgent } from "./spawn.ts";
import { eachInTurn, type MemberOutcome, teamStatus } from "./team.ts";
import { landingBranchOf, type Team, type TeamMember } from "./team-file.ts";
import { everyMemberOf, readTeamRecord, saveTeamRecord, type TeamRecord, teamKey } from "./team-record.ts";

export interface TeamUpOptions {
  /** The team's file. A reviewer is told of a change to it. */
  readonly file?: string;
  /** Gets each line for the person as it comes up: what has changed, and each member's outcome. */
  readonly tell?: (line: string) => void;
  /** No further member is started. */
  readonly signal?: AbortSignal;
}

/**
 * Starts the members that are not running, and records the team's commands and permissions as they are now. Members
 * get their tasks once all can be addressed. `person` is in the team's project and folder.
 */
export async function teamUp(
  person: Agent,
  env: NodeJS.ProcessEnv,
  team: Team,
  options: TeamUpOptions = {},
): Promise<MemberOutcome[]> {
  const { tell, signal } = options;
  const states = await teamStatus(person, env, team);
  const missing = new Set(states.filter(({ status }) => status === "offline").map(({ name }) => name));
  const panes = team.agents.filter(({ name, worker }) => missing.has(name) && !worker);
  for (const { cli } of panes) await hostFor(cli, person.self.cwd, env);
  await declareBudgets(person, env, team, tell);
  const record = await recordTeam(person, env, team, options);

  const { detectMultiplexer, openDetached } = await import("@bridge-harness/terminal");
  const isDetached = panes.length > 0 && !detectMultiplexer(env) && (await hasTmux(env));
  const detached = isDetached
    ? await openDetached(`bridge-${teamKey(env, record)}`, outsideRepository(env))
    : undefined;
  const started = new Map<string, string>();
  async function start(launch: MemberLaunch): Promise<string> {
    if (!missing.has(launch.name)) return `${launch.name} is already running.`;
    signal?.throwIfAborted();
    const result = await startAgent(person, { ...env, ...detached?.variables }, { ...launch, signal });
    started.set(launch.name, result.id);
    return describeSpawned(result);
  }
  const outcomes = await eachInTurn(record.members, start, tell).finally(() => detached?.release());
  if (detached && started.size > 0) tell?.("The team runs in a detached tmux. `bridge-harness team attach` shows it.");
  for (const member of team.agents) {
    const id = started.get(member.name);
    if (id && member.tasks.length > 0) await giveTasks(person, team, member, id);
  }
  return outcomes;
}

async function recordTeam(
  person: Agent,
  env: NodeJS.ProcessEnv,
  team: Team,
  { file, tell }: TeamUpOptions,
): Promise<TeamRecord> {
  const { cwd, project } = person.self;
  const earlier = readTeamRecord(env, { name: team.name, folder: cwd });
  const { into: _, ...work } = team.work ?? {};
  const into = landingBranchOf(team);
  const watched = file ? [relative(projectRoot(cwd), file)] : [];
  const landing =
    into && (await (await import("@bridge-harness/landing")).startWork({ cwd, into, work, watched }, env));
  const members = team.agents.map((member) => launchOfMember(team, member, landing ? landing.state : undefined));
  const former = everyMemberOf(earlier).filter((name) => members.every((member) => member.name !== name));
  const record = { name: team.name, folder: cwd, project, into, members, former, run: earlier?.run };
  await saveTeamRecord(env, record);

  const changes = earlier
    ? changesBetween({ ...earlier, work: landing ? landing.previous : work }, { work, members })
    : [];
  if (changes.length > 0) {
    tell?.(
      [
        "Changed since the last `team up`. A member that is running keeps its settings until it is stopped.",
        ...changes,
      ].join("\n  "),
    );
  }
  if (into && !work.check) tell?.(`The team has no work.check, so its tasks land on ${into} untested.`);
  for (const wanted of into ? missingReviewers(work.review, team.agents) : []) {
    tell?.(`No member fits work.review, ${quote(wanted)}, so nothing lands until such an agent is online.`);
  }
  if (!into && team.work) tell?.("No member has a worktree, so `work` does not apply and nothing will land.");
  return record;
}

/** One that an earlier run left unfinished is replaced. */
async function giveTasks(person: Agent, team: Team, member: TeamMember, id: string): Promise<void> {
  const agent = (await person.agents()).find((each) => each.id === id);
  if (!agent?.understands?.includes(tasks.name) || agent.repository !== person.self.repository) {
    const text = ["Your tasks:", ...member.tasks.map((task) => `- ${task}`)].join("\n");
    return void (await person.send(`id:${id}`, text, { spawnTask: true, expectReply: true }));
  }
  const board = person.feature(tasks);
  const earlier = (await board.list()).filter(
    ({ to, state }) => to === member.name && ["open", "working"].includes(state),
  );
  for (const title of member.tasks) {
    const same = earlier.filter((task) => (task.details ?? task.title) === title);
    // Its work is finished, and lands without its holder.
    if (same.some(({ step }) => step)) continue;
    // Its agent may have had another id then, which no process will take up again.
    for (const { id } of same) await board.cancel(id, "The team was started again.");
    await board.add({ title, to: `id:${id}`, team: team.name });
  }
}

/** Without it, each member's outcome is a command to paste. */
async function hasTmux(env: NodeJS.ProcessEnv): Promise<boolean> {
  return (await import("@bridge-harness/system/processes")).findOnPath("tmux", env).length > 0;
}
