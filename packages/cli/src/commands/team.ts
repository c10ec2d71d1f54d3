import { basename, dirname, resolve } from "node:path";
import type { Agent } from "@bridge-harness/core";
import type { Team } from "@bridge-harness/teams";
import type { Command } from "commander";
import { exitCodes } from "../exit-codes.ts";
import { repeatable } from "../input.ts";
import { print, printJson, table } from "../output.ts";
import { asPerson } from "../session.ts";
import { startSupervisor } from "../supervisor.ts";

interface Flags {
  file: string;
  json?: boolean;
}

interface AddFlags extends Flags {
  cli: string;
  role?: string;
  model?: string;
  task?: string[];
  worktree?: boolean;
  worker?: boolean;
}

const teams = (): Promise<typeof import("@bridge-harness/teams")> => import("@bridge-harness/teams");

export function addTeamCommands(program: Command): void {
  const team = program.command("team").description("describe a team of agents in a file, and start or stop it");
  const command = (name: string, description: string): Command =>
    team.command(name).description(description).option("-f, --file <path>", "the team file", "bridge-team.json");

  command("init", "write a team file")
    .argument("[name]", "default: this folder's")
    .action(async (name: string | undefined, { file }: Flags) => {
      await (await teams()).createTeam(file, name ?? basename(process.cwd()));
      await print(`Wrote ${file}. Add agents with \`bridge-harness team add NAME --cli HOST\`.`);
    });

  command("add", "add an agent to the team file")
    .argument("<name>")
    .requiredOption("--cli <host>", "its host")
    .option("--role <text>", "shown on the roster")
    .option("--model <name>", "as its host names it")
    .option("--task <text>", "may be repeated", repeatable)
    .option("--worktree", "in a git worktree of its own")
    .option("--worker", "as a read-only worker, with no pane")
    .action(async (name: string, { file, task: tasks = [], ...member }: AddFlags) => {
      await (await teams()).addToTeam(file, { name, ...member, tasks });
      await print(`Added ${name} to ${file}.`);
    });

  for (const [name, action, description] of [
    ["up", "teamUp", "start the agents that are not running"],
    ["down", "teamDown", "stop the agents that were spawned"],
  ] as const) {
    command(name, description).action(({ file }: Flags) =>
      withTeam(file, async (lead, found) => {
        if (name === "up" && hasWorkers(found)) await startSupervisor(lead);
        const outcomes = await (await teams())[action](lead, process.env, found);
        await print(outcomes.map(({ text }) => text).join("\n") || `${file} has no agents yet.`);
        if (outcomes.some(({ ok }) => !ok)) process.exitCode = exitCodes.failed;
      }),
    );
  }

  command("status", "show which of the team's agents are running")
    .option("--json", "print one JSON array")
    .action(({ file, json }: Flags) =>
      withTeam(file, async (lead, found) => {
        const members = await (await teams()).teamStatus(lead, process.env, found);
        const rows = members.map(({ name, cli, status, unread, role = "" }) => [name, cli, status, `${unread}`, role]);
        await (json ? printJson(members) : print(table([["NAME", "HOST", "STATUS", "UNREAD", "ROLE"], ...rows])));
      }),
    );
}

function hasWorkers({ agents }: Team): boolean {
  return agents.some(({ worker }) => worker);
}

/** The team works in its file's folder. */
async function withTeam(file: string, work: (lead: Agent, team: Team) => Promise<void>): Promise<void> {
  const team = await (await teams()).readTeam(file);
  // The supervisor of workers answers by mail.
  const sendOnly = !hasWorkers(team);
  await asPerson({ sendOnly, project: team.project, cwd: dirname(resolve(file)) }, (lead) => work(lead, team));
}
