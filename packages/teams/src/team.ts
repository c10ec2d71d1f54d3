import { type Agent, messageOf, type RosterEntry } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { tasks } from "@bridge-harness/tasks";
import { launchOf } from "./launch.ts";
import { spawnedAgents } from "./records.ts";
import { describeSpawned, spawnAgent, stopSpawned } from "./spawn.ts";
import type { Team, TeamMember } from "./team-file.ts";

export interface MemberOutcome {
  readonly name: string;
  readonly ok: boolean;
  readonly text: string;
}

export interface MemberStatus extends Pick<TeamMember, "name" | "cli" | "role"> {
  /** `starting` has a pane but has not joined. */
  readonly status: RosterEntry["status"] | "starting";
  readonly unread: number;
}

/** `lead` is the agent, usually the person, that is in the team's project and folder. */
export async function teamStatus(lead: Agent, env: NodeJS.ProcessEnv, team: Team): Promise<MemberStatus[]> {
  const [roster, panes] = await Promise.all([lead.agents({ all: true }), spawnedAgents(env)]);
  return team.agents.map(({ name, cli, role }) => {
    const pane = panes.find((spawned) => spawned.name === name);
    const entry = roster.find((agent) => (pane ? agent.id === pane.id : agent.name === name && inProject(agent, lead)));
    const status = entry?.status ?? "offline";
    return { name, cli, role, status: status === "offline" && pane ? "starting" : status, unread: entry?.unread ?? 0 };
  });
}

/** Starts the members that are not running. They get their tasks once all can be addressed. */
export async function teamUp(lead: Agent, env: NodeJS.ProcessEnv, team: Team): Promise<MemberOutcome[]> {
  const states = await teamStatus(lead, env, team);
  const missing = team.agents.filter((_, index) => states[index]?.status === "offline");
  for (const { cli, worker } of missing) if (!worker) await launchOf(cli, env);
  const started = new Map<TeamMember, string>();
  const outcomes = await eachInTurn(team, async (member) => {
    if (!missing.includes(member)) return `${member.name} is already running.`;
    const result = await spawnAgent(lead, env, { ...member, host: member.cli, hopLimit: team.hopLimit });
    started.set(member, result.id);
    return describeSpawned(result);
  });
  for (const [member, id] of started) await brief(lead, team, member, id);
  return outcomes;
}

/** The briefing rides with the first task. One that an earlier run left unfinished is replaced. */
async function brief(lead: Agent, team: Team, member: TeamMember, id: string): Promise<void> {
  const agent = (await lead.agents()).find((each) => each.id === id);
  const isOnBoard = agent?.understands?.includes(tasks.name) === true && agent.repository === lead.self.repository;
  const options = member.tasks.length > 0 && !isOnBoard ? { spawnTask: true, expectReply: true } : { wake: false };
  await lead.send(`id:${id}`, briefing(team, member, isOnBoard), options);
  if (!isOnBoard || member.tasks.length === 0) return;
  const board = lead.feature(tasks);
  const earlier = (await board.list()).filter(
    ({ to, state }) => to === member.name && ["open", "working"].includes(state),
  );
  for (const title of member.tasks) {
    // Its agent may have had another id then, which no process will take up again.
    for (const { id } of earlier.filter((task) => (task.details ?? task.title) === title))
      await board.cancel(id, "The team was started again.");
    await board.add({ title, to: `id:${id}` });
  }
}

/** Stops the members that were spawned into this project. One that a person started by hand is left running. */
export async function teamDown(lead: Agent, env: NodeJS.ProcessEnv, team: Team): Promise<MemberOutcome[]> {
  const roster = await lead.agents({ all: true });
  return eachInTurn(team, async ({ name }) => {
    try {
      if (roster.some((agent) => agent.name === name && !inProject(agent, lead)))
        return `${name} is another project's.`;
      await stopSpawned(lead, env, name);
      return `Stopped ${name}.`;
    } catch (error) {
      if (!hasCode(error, "NOT_SPAWNED")) throw error;
      return `${name} is not running, or was not spawned.`;
    }
  });
}

function inProject(agent: RosterEntry, lead: Agent): boolean {
  return agent.project === lead.self.project;
}

/** One member's failure does not stop the others. */
async function eachInTurn(team: Team, work: (member: TeamMember) => Promise<string>): Promise<MemberOutcome[]> {
  const outcomes: MemberOutcome[] = [];
  for (const member of team.agents) {
    const { name } = member;
    outcomes.push(
      await work(member).then(
        (text) => ({ name, ok: true, text }),
        (error: unknown) => ({ name, ok: false, text: `${name}: ${messageOf(error)}` }),
      ),
    );
  }
  return outcomes;
}

function briefing(team: Team, member: TeamMember, isOnBoard: boolean): string {
  const heading = isOnBoard ? "Your tasks, which the board hands you one at a time:" : "Your tasks:";
  const title = ({ name, role }: TeamMember): string => (role ? `${name} (${role})` : name);
  const others = team.agents.filter((other) => other !== member).map(title);
  return [
    `You are ${title(member)} in the team ${team.name}.`,
    ...(others.length > 0 ? [`Your teammates: ${others.join(", ")}.`] : []),
    ...(member.tasks.length > 0 ? [heading, ...member.tasks.map((task) => `- ${task}`)] : []),
  ].join("\n");
}
