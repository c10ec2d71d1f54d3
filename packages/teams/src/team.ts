import type { Agent, RosterEntry } from "@bridge-harness/core";
import { describeWait, isWaitedOut } from "@bridge-harness/core/internal";
import type { Cleaning } from "@bridge-harness/landing";
import { BridgeError, hasCode, messageOf, quote } from "@bridge-harness/system";
import { expectBack, tasks } from "@bridge-harness/tasks/internal";
import { dropTeam } from "./keeping.ts";
import { MemberFiles } from "./member-state.ts";
import { stopMember } from "./member-stop.ts";
import { spawnedAgents } from "./records.ts";
import { landingBranchOf, type Team, type TeamMember } from "./team-file.ts";
import { everyMemberOf, readTeamRecord, saveTeamRecord, type TeamRecord } from "./team-record.ts";

export interface MemberOutcome {
  readonly name: string;
  readonly ok: boolean;
  readonly text: string;
}

export interface MemberStatus extends Pick<TeamMember, "name" | "cli" | "role"> {
  /** `starting` has a pane but has not joined. */
  readonly status: RosterEntry["status"] | "starting";
  readonly unread: number;
  readonly paused?: boolean;
  /** Why its last turn failed. */
  readonly failure?: string;
  /** What it is waiting out, such as "limited until 14:30". */
  readonly wait?: string;
}

/** `person` is the agent that is in the team's project and folder. */
export async function teamStatus(person: Agent, env: NodeJS.ProcessEnv, team: Team): Promise<MemberStatus[]> {
  const [roster, panes] = await Promise.all([person.agents({ all: true }), spawnedAgents(env)]);
  return team.agents.map(({ name, cli, role }) => {
    const pane = panes.find((spawned) => spawned.name === name && !isForeign(spawned.id, roster, person));
    const named = roster.filter((agent) =>
      pane ? agent.id === pane.id : agent.name === name && inProject(agent, person),
    );
    const entry = named.find(({ status }) => status !== "offline") ?? named[0];
    const { status = "offline", unread = 0, paused, failure } = entry ?? {};
    const wait = isWaitedOut(failure) && describeWait(failure);
    const more = { ...(paused && { paused }), ...(failure && { failure: failure.cause }), ...(wait && { wait }) };
    return { name, cli, role, status: status === "offline" && pane ? "starting" : status, unread, ...more };
  });
}

/** Stops the members that were spawned into this project. One that a person started by hand is left running. */
export async function teamDown(person: Agent, env: NodeJS.ProcessEnv, team: Team): Promise<MemberOutcome[]> {
  const roster = await person.agents({ all: true });
  const which = { name: team.name, folder: person.self.cwd };
  const record = readTeamRecord(env, which);
  await dropTeam(env, which);
  // The file may have lost a member since `team up`.
  const names = new Set([...team.agents.map(({ name }) => name), ...everyMemberOf(record)]);
  const members = [...names].map((name) => ({ name }));
  const running = [...roster.filter(({ status }) => status !== "offline"), ...(await spawnedAgents(env))];
  const outcomes = await eachInTurn(members, async ({ name }) => {
    try {
      if (running.some((agent) => agent.name === name && isForeign(agent.id, roster, person))) {
        return `${name} is another project's.`;
      }
      const files = new MemberFiles(env, which, name);
      await files.exclusively(() => stopMember(person, env, files));
      return `Stopped ${name}.`;
    } catch (error) {
      if (!hasCode(error, "NOT_SPAWNED")) throw error;
      return `${name} is not running, or was not spawned.`;
    }
  });
  if (record?.into)
    await (await import("@bridge-harness/landing")).stopWork({ cwd: record.folder, into: record.into }, env);
  if (record) await releaseFormer(person, env, record);
  if (record) await saveTeamRecord(env, { ...record, former: undefined, run: undefined });
  return outcomes;
}

/** Those who have left the team file are not started again, so their tasks go to others once they are away. */
export async function releaseFormer(person: Agent, env: NodeJS.ProcessEnv, record: TeamRecord): Promise<void> {
  for (const name of record.former ?? []) {
    const id = new MemberFiles(env, record, name).read()?.id;
    if (id) await expectBack(person, id, "never");
  }
}

/** Removes the team's worktrees and branches whose work has landed. */
export async function teamClean(person: Agent, env: NodeJS.ProcessEnv, team: Team): Promise<Cleaning> {
  const { cwd } = person.self;
  const into = readTeamRecord(env, { name: team.name, folder: cwd })?.into ?? landingBranchOf(team);
  if (!into) return { removed: [], kept: [] };
  const { landedWork, ownWorktree, removeLanded } = await import("@bridge-harness/landing");
  const { commits: landed, branches } = await landedWork({ cwd }, env);
  const unlanded = (await person.feature(tasks).list()).flatMap(({ branch, landed }) =>
    branch && landed === undefined ? branch : [],
  );
  const running = [
    ...(await person.agents()).filter(({ status }) => status !== "offline"),
    ...(await spawnedAgents(env)),
  ];
  const inUse = running.flatMap((agent) => ownWorktree(agent.cwd)?.root ?? []);
  return removeLanded({ cwd, into, branches: [...branches, ...unlanded], landed, inUse }, env);
}

/** Shows a member's pane in this terminal: by default the lead's, or else the first that has one. */
export async function teamAttach(env: NodeJS.ProcessEnv, team: Team, name?: string): Promise<void> {
  const spawned = await spawnedAgents(env);
  const wanted = team.agents.filter((member) => !name || member.name === name.trim().toLowerCase());
  const [pane] = [...wanted.filter(({ lead }) => lead), ...wanted].flatMap(
    (member) => spawned.find((each) => each.name === member.name)?.pane ?? [],
  );
  if (pane) return (await import("@bridge-harness/terminal")).showPane(pane, env);
  const who = name ? `${quote(name)} has no pane` : "no member has a pane";
  throw new BridgeError("NOT_SPAWNED", `${who}. Workers have none, and \`bridge-harness team up\` starts the others.`);
}

function isForeign(id: string, roster: readonly RosterEntry[], person: Agent): boolean {
  return roster.some((agent) => agent.id === id && !inProject(agent, person));
}

function inProject(agent: RosterEntry, person: Agent): boolean {
  return agent.project === person.self.project;
}

/** One member's failure does not stop the others. */
export async function eachInTurn<Member extends { readonly name: string }>(
  members: readonly Member[],
  work: (member: Member) => Promise<string>,
  tell?: (line: string) => void,
): Promise<MemberOutcome[]> {
  const outcomes: MemberOutcome[] = [];
  for (const member of members) {
    const { name } = member;
    const outcome = await work(member).then(
      (text) => ({ name, ok: true, text }),
      (error: unknown) => ({ name, ok: false, text: `${name}: ${messageOf(error)}` }),
    );
    tell?.(outcome.text);
    outcomes.push(outcome);
  }
  return outcomes;
}
