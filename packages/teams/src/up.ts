import { relative } from "node:path";
import { type Agent, agentName, projectRoot } from "@bridge-harness/core/internal";
import { missingReviewers } from "@bridge-harness/landing/reviewers";
import { BridgeError, quote } from "@bridge-harness/system";
import { expectBack } from "@bridge-harness/tasks/internal";
import { declareBudgets } from "./budgets.ts";
import { changesBetween } from "./changes.ts";
import { giveTasks } from "./file-tasks.ts";
import { keepTeam, shellOf } from "./keeping.ts";
import { hostFor } from "./launch.ts";
import { type MemberStart, startMember } from "./member-start.ts";
import { isWatched, MemberFiles } from "./member-state.ts";
import { showFailure, stopMember } from "./member-stop.ts";
import { launchOfMember, type MemberLaunch } from "./members.ts";
import { describeSpawned } from "./request.ts";
import { eachInTurn, type MemberOutcome, releaseFormer, teamStatus } from "./team.ts";
import { landingBranchOf, type Team, type TeamMember } from "./team-file.ts";
import { digestOfTeam, everyMemberOf, readTeamRecord, saveTeamRecord, type TeamRecord } from "./team-record.ts";
import { hasTmux, inDetachedTmux } from "./terminals.ts";

export interface TeamUpOptions {
  /** The team's file. A reviewer is told of a change to it. */
  readonly file?: string;
  /** Gets each line for the person as it comes up: what has changed, and each member's outcome. */
  readonly tell?: (line: string) => void;
  /** Members begin new conversations, and are given the file's tasks again. Those that are running are stopped first. */
  readonly fresh?: boolean;
  /** The names of the members to start. Default: all. */
  readonly only?: readonly string[];
  /** No further member is started. */
  readonly signal?: AbortSignal;
}

/**
 * Starts the members that are not running, each as the agent that it was, and has the keeper restart those that end.
 * It records the team's commands and permissions as they are now. Members get their tasks once all can be addressed.
 * `person` is in the team's project and folder.
 */
export async function teamUp(
  person: Agent,
  env: NodeJS.ProcessEnv,
  team: Team,
  options: TeamUpOptions = {},
): Promise<MemberOutcome[]> {
  const { tell, fresh } = options;
  const chosen = chosenMembers(team, options.only);
  const filesOf = (name: string): MemberFiles =>
    new MemberFiles(env, { name: team.name, folder: person.self.cwd }, name);
  const panes: TeamMember[] = [];
  for (const member of chosen.filter(({ worker }) => !worker)) {
    if (fresh || !(await isUp(person, env, team, filesOf(member.name)))) panes.push(member);
  }
  for (const { cli } of panes) await hostFor(cli, person.self.cwd, env);
  await declareBudgets(person, env, team, tell);
  const record = await recordTeam(person, env, team, options);
  await releaseFormer(person, env, record);

  const { detectMultiplexer } = await import("@bridge-harness/terminal");
  const isDetached = panes.length > 0 && !detectMultiplexer(env) && hasTmux(env);
  const launches = record.members.filter(({ name }) => chosen.some((member) => member.name === name));
  let hasStarted = false;
  const startAll = (inTerminal: NodeJS.ProcessEnv): Promise<MemberOutcome[]> =>
    eachInTurn(
      launches,
      async (launch) => {
        const started = await bringUp(person, inTerminal, team, launch, filesOf(launch.name), options);
        // At once, as this command may be cut short. A restarter from before is replaced, to have this shell's keys.
        if (started && !hasStarted && isWatched(filesOf(launch.name).read())) await keepTeam(env, record, true);
        hasStarted ||= started !== undefined;
        return started ? describeStart(started) : `${launch.name} is already running.`;
      },
      tell,
    );
  const outcomes = await (isDetached ? inDetachedTmux(env, record, startAll) : startAll(env));
  if (record.members.some(({ name }) => isWatched(filesOf(name).read()))) await keepTeam(env, record, false);
  if (isDetached && hasStarted) tell?.("The team runs in a detached tmux. `bridge-harness team attach` shows it.");
  for (const member of chosen) await giveTasks(person, team, member, filesOf(member.name));
  return outcomes;
}

function chosenMembers({ agents }: Team, only: readonly string[] | undefined): readonly TeamMember[] {
  const names = only?.map(agentName);
  const unknown = names?.find((name) => agents.every((member) => member.name !== name));
  if (unknown === undefined) return agents.filter(({ name }) => names?.includes(name) ?? true);
  const known = agents.map(({ name }) => name).join(", ") || "none";
  throw new BridgeError("INVALID_INPUT", `the team has no member ${quote(unknown)}. Its members are: ${known}.`);
}

/** Undefined if it was running. */
function bringUp(
  person: Agent,
  env: NodeJS.ProcessEnv,
  team: Team,
  launch: MemberLaunch,
  files: MemberFiles,
  { fresh, signal }: TeamUpOptions,
): Promise<MemberStart | undefined> {
  return files.exclusively(async () => {
    const wasUp = await isUp(person, env, team, files);
    if (wasUp && !fresh) return undefined;
    signal?.throwIfAborted();
    if (wasUp) await stopMember(person, env, files);
    const id = files.read()?.id;
    if (id) await showFailure(person, id, undefined);
    await files.edit({ restarts: [] });
    try {
      return await startMember(person, env, launch, files, { fresh, signal });
    } catch (error) {
      // The person reads why, so the keeper need not try again.
      await files.edit({ down: "left" });
      const failed = files.read()?.id;
      if (failed) await expectBack(person, failed, "never");
      throw error;
    }
  }, signal);
}

/** An agent that only its host's daemon keeps online is not: it has no terminal, and is about to go. */
async function isUp(person: Agent, env: NodeJS.ProcessEnv, team: Team, files: MemberFiles): Promise<boolean> {
  const { pane, outlivesTerminal, id } = files.read() ?? {};
  if (pane && (await (await import("@bridge-harness/terminal")).isPaneOpen(pane))) return true;
  const isLeaving =
    pane && outlivesTerminal && (await person.agents()).some((entry) => entry.id === id && entry.status !== "offline");
  return (
    !isLeaving &&
    (await teamStatus(person, env, team)).some(({ name, status }) => name === files.name && status !== "offline")
  );
}

function describeStart(start: MemberStart): string {
  const more = {
    resumed: " It goes on with its conversation.",
    lost: " Its earlier conversation could not be opened, so it has begun a new one.",
  };
  const isOnline = start.state === "online" && start.conversation;
  return `${describeSpawned(start)}${isOnline ? more[isOnline] : ""}`;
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
  const record = {
    name: team.name,
    folder: cwd,
    file: file ? { path: file, digest: digestOfTeam(team) } : undefined,
    project,
    into,
    members,
    former,
    run: earlier?.run,
    shell: await shellOf(env),
  };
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
