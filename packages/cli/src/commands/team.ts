import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { loadSettings } from "@bridge-harness/connect/internal";
import type { Agent } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";
import type { Team, TeamMember } from "@bridge-harness/teams";
import type { Command } from "commander";
import { exitCodes } from "../exit-codes.ts";
import { interruption, repeatable, textOf } from "../input.ts";
import { print, printJson, table } from "../output.ts";
import { asPerson, refuseInAgentShell } from "../session.ts";
import { retireSupervisor, startSupervisor } from "../supervisor.ts";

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
  lead?: boolean;
  permissions?: TeamMember["permissions"];
}

const fileName = "bridge-team.json";

const teams = (): Promise<typeof import("@bridge-harness/teams/internal")> => import("@bridge-harness/teams/internal");

export function addTeamCommands(program: Command): void {
  const team = program.command("team").description("describe a team of agents in a file, and start or stop it");
  const command = (name: string, description: string): Command =>
    team
      .command(name)
      .description(description)
      .option("-f, --file <path>", "the team file", fileName)
      .hook("preAction", (called) => {
        const isToFind = name !== "init" && called.getOptionValueSource("file") === "default";
        if (isToFind) called.setOptionValue("file", nearestTeamFile());
      });

  command("init", "propose a team from the hosts that are installed and the project's test command")
    .argument("[name]", "default: this folder's")
    .action(init);

  command("add", "add an agent to the team file")
    .argument("<name>")
    .requiredOption("--cli <host>", "its host")
    .option("--role <text>", "shown on the roster")
    .option("--model <name>", "as its host names it")
    .option("--task <text>", "may be repeated", repeatable)
    .option("--worktree", "in a git worktree of its own")
    .option("--worker", "as a worker, with no pane")
    .option("--lead", "it is given the goal")
    .option("--permissions <level>", "read, edit or full: what it may do with no dialog")
    .action(async (name: string, { file, task: tasks = [], ...member }: AddFlags) => {
      await (await teams()).addToTeam(file, { name, ...member, tasks });
      await print(`Added ${name} to ${file}.`);
    });

  command("run", "start the team, give its lead a goal, and follow the work until it has landed")
    .argument("[goal...]", "or - for standard input (default: the team file's)")
    .action(run);

  command("up", "start the agents that are not running, each where it left off")
    .option("--fresh", "with new conversations, and the file's tasks again")
    .option("--only <names...>", "only these members")
    .action(async ({ file, fresh, only }: Flags & { fresh?: boolean; only?: string[] }) => {
      await refuseInAgentShell("team up");
      await withTeam(file, { listens: false }, async (person, found) => {
        if (hasWorkers(found)) await startSupervisor(person);
        const options = { file: resolve(file), tell, fresh, only };
        const outcomes = await (await teams()).teamUp(person, process.env, found, options);
        if (outcomes.length === 0) await print(`${file} has no agents yet.`);
        if (outcomes.some(({ ok }) => !ok)) process.exitCode = exitCodes.failed;
      });
    });

  command("attach", "show the team's tmux in this terminal")
    .argument("[name]", "whose pane (default: the lead's)")
    .action(async (name: string | undefined, { file }: Flags) => {
      const { readTeam, teamAttach } = await teams();
      await teamAttach(process.env, await readTeam(file), name);
    });

  command("down", "stop the agents that were spawned")
    .option("--clean", "also remove the team's worktrees and branches that have landed")
    .action(({ file, clean }: Flags & { clean?: boolean }) =>
      withTeam(file, { listens: false }, async (person, found) => {
        const { teamClean, teamDown } = await teams();
        const outcomes = await teamDown(person, process.env, found);
        await retireSupervisor(person);
        await print(outcomes.map(({ text }) => text).join("\n") || `${file} has no agents yet.`);
        if (outcomes.some(({ ok }) => !ok)) process.exitCode = exitCodes.failed;
        if (!clean) return;
        const { removed, kept } = await teamClean(person, process.env, found);
        const lines = [
          ...removed.map((what) => `Removed ${what}.`),
          ...kept.map(({ what, why }) => `Kept ${what}: ${why}.`),
        ];
        await print(lines.join("\n") || "There is nothing to remove.");
      }),
    );

  command("status", "show which of the team's agents are running")
    .option("--json", "print one JSON array")
    .action(({ file, json }: Flags) =>
      withTeam(file, { listens: false }, async (person, found) => {
        const members = await (await teams()).teamStatus(person, process.env, found);
        const rows = members.map(({ name, cli, status, wait, unread, role = "" }) => [
          name,
          cli,
          wait ?? status,
          `${unread}`,
          role,
        ]);
        await (json ? printJson(members) : print(table([["NAME", "HOST", "STATUS", "UNREAD", "ROLE"], ...rows])));
      }),
    );
}

async function init(name: string | undefined, { file }: Flags): Promise<void> {
  const [{ createTeam, readTeam }, { allAdapters }, { installedHosts }, { findOnPath }] = await Promise.all([
    teams(),
    import("../hosts.ts"),
    import("@bridge-harness/install/internal"),
    import("@bridge-harness/system/processes"),
  ]);
  const { env } = process;
  const connected = new Set((await installedHosts(env)).map((host) => host.name));
  const installed = (await allAdapters(env)).filter(
    ({ program, launch, headless }) => (launch || headless) && program && findOnPath(program, env).length > 0,
  );
  const ready = installed.filter((adapter) => connected.has(adapter.name));
  const hosts = (ready.length > 0 ? ready : installed).map((adapter) => ({
    name: adapter.name,
    inPane: Boolean(adapter.launch),
    asWorker: Boolean(adapter.headless),
  }));
  await createTeam(file, name ?? basename(dirname(resolve(file))), hosts);
  const { agents, work } = await readTeam(file);
  if (agents.length === 0) return print(`Wrote ${file}. Add agents with \`bridge-harness team add NAME --cli HOST\`.`);
  const unconnected = [...new Set(agents.map(({ cli }) => cli))].filter((cli) => !connected.has(cli));
  const steps = [...(unconnected.length > 0 ? [`setup ${unconnected.join(" ")}`] : []), 'team run "GOAL"'];
  const check = work?.check
    ? `Tasks land once \`${work.check}\` passes.`
    : "No test command was found: set work.check.";
  const members = agents.map((agent) => `${agent.name} (${agent.cli})`).join(", ");
  await print([`Wrote ${file}: ${members}. ${check} Read it, and then:`, ...steps].join("\n  bridge-harness "));
}

async function run(words: string[], { file }: Flags): Promise<void> {
  await refuseInAgentShell("team run");
  const { describeRun, teamDown, teamRun } = await teams();
  const goal = (await textOf(words, loadSettings(process.env).limits.messageBytes))?.trim();
  const signal = interruption();
  await withTeam(file, { listens: true }, async (person, team) => {
    if (hasWorkers(team)) await startSupervisor(person);
    const result = await teamRun(person, process.env, team, { file: resolve(file), goal, tell, signal });
    await print(`\n${describeRun(result)}`);
    if (result.ending === "left") process.exitCode = 130;
    else if (result.ok) {
      const left = (await teamDown(person, process.env, team)).filter(({ ok }) => !ok);
      await print(
        left.map(({ text }) => text).join("\n") ||
          "The team is down. `bridge-harness team down --clean` removes its worktrees.",
      );
    } else {
      await print(
        "The team is still up. `bridge-harness team run` follows it after a `task retry` or takes a new goal, and `team down` stops it.",
      );
      process.exitCode = exitCodes.failed;
    }
  });
}

/** In this folder, or else in the nearest one above it that has one. The search ends at the top of a repository. */
function nearestTeamFile(): string {
  for (let folder = "."; ; folder = join(folder, "..")) {
    if (existsSync(join(folder, fileName))) return join(folder, fileName);
    if (existsSync(join(folder, ".git")) || resolve(folder) === resolve(folder, "..")) return fileName;
  }
}

function tell(line: string): void {
  console.log(printable(line));
}

function hasWorkers({ agents }: Team): boolean {
  return agents.some(({ worker }) => worker);
}

/** The team works in its file's folder. */
async function withTeam(
  file: string,
  { listens }: { listens: boolean },
  work: (person: Agent, team: Team) => Promise<void>,
): Promise<void> {
  const team = await (await teams()).readTeam(file);
  // The supervisor of workers answers by mail.
  const sendOnly = !listens && !hasWorkers(team);
  await asPerson({ sendOnly, project: team.project, cwd: dirname(resolve(file)) }, (person) => work(person, team));
}
