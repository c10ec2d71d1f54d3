// Having the keeper run a team's restarter, and which variables that gives a member.
import { drop, keep, modelKeys } from "@bridge-harness/keeper";
import { type TeamRecord, teamKey, type Which } from "./team-record.ts";
import { declaredVariables } from "./variables.ts";

/** With `restart`, one that is running is replaced, and so gets these variables. */
export async function keepTeam(env: NodeJS.ProcessEnv, team: TeamRecord, restart: boolean): Promise<void> {
  const inPanes = team.members.filter(({ worker }) => !worker);
  const declared = inPanes.flatMap(({ membership }) => Object.keys(declaredVariables(membership.env, env).passed));
  await keep(env, {
    name: keptName(env, team),
    title: `the restarter of the team ${team.name}`,
    module: new URL("restarter.js", import.meta.url),
    args: [team.folder, team.name],
    keys: inPanes.length > 0 ? [...modelKeys(env), ...declared].filter((key) => team.shell?.others.includes(key)) : [],
    inherits: true,
    remedy: "`bridge-harness team up` also starts it.",
    restart,
  });
}

export async function dropTeam(env: NodeJS.ProcessEnv, team: Which): Promise<void> {
  await drop(env, keptName(env, team));
}

/** What may be written down of the shell that starts a team. */
export async function shellOf(env: NodeJS.ProcessEnv): Promise<TeamRecord["shell"]> {
  const { withoutKeys, writable } = await import("@bridge-harness/landing");
  const open = writable(withoutKeys(env));
  return { open, others: Object.keys(env).filter((name) => !(name in open)) };
}

/** After a reboot, `env` may come from any agent or command. Only what the team's own shell had too is taken from it. */
export function restartEnvironment({ shell }: TeamRecord, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const secrets = Object.entries(env).filter(([name]) => name.startsWith("BRIDGE_") || shell?.others.includes(name));
  return { ...shell?.open, ...Object.fromEntries(secrets) };
}

function keptName(env: NodeJS.ProcessEnv, team: Which): string {
  return `team-${teamKey(env, team)}`;
}
