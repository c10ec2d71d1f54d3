import { loadSettings } from "@bridge-harness/connect/internal";
import type { Command } from "commander";
import { exitCodes } from "../exit-codes.ts";
import { interruption, textOf } from "../input.ts";
import { print, printJson } from "../output.ts";
import { asPerson } from "../session.ts";
import { retireSupervisor, startSupervisor } from "../supervisor.ts";

interface SpawnFlags {
  role?: string;
  model?: string;
  cwd?: string;
  carry?: boolean;
  worktree?: boolean;
  worker?: boolean;
  json?: boolean;
}

export function addSpawnCommands(program: Command): void {
  program
    .command("spawn")
    .description("start an agent in a new cmux, tmux or zellij pane, and send it a task")
    .argument("<host>", "one that has been set up")
    .argument("<name>")
    .argument("[task...]", "sent as mail, or - for standard input")
    .option("--role <text>", "shown on the roster")
    .option("--model <name>", "as its host names it")
    .option("--cwd <folder>", "where it works (default: here)")
    .option("--worktree", "in a git worktree of its own")
    .option("--carry", "copy the uncommitted work into that worktree")
    .option("--worker", "as a read-only worker, with no pane")
    .option("--json", "print JSON")
    .action(spawn);

  program
    .command("stop")
    .description("end an agent that was spawned; no other is touched")
    .argument("<name>")
    .action((name: string) =>
      asPerson({}, async (agent) => {
        await (await import("@bridge-harness/teams")).stopSpawned(agent, process.env, name);
        await retireSupervisor(agent);
        await print(`Stopped ${name}.`);
      }),
    );
}

async function spawn(host: string, name: string, words: string[], { json, ...flags }: SpawnFlags): Promise<void> {
  const { describeSpawned, spawnAgent } = await import("@bridge-harness/teams/internal");
  const task = await textOf(words, loadSettings(process.env).limits.messageBytes);
  // The supervisor of workers answers by mail.
  await asPerson({ sendOnly: !flags.worker }, async (agent) => {
    if (flags.worker) await startSupervisor(agent);
    const result = await spawnAgent(agent, process.env, { ...flags, host, name, task, signal: interruption() });
    await (json ? printJson(result) : print(describeSpawned(result)));
    if (result.state === "starting") process.exitCode = exitCodes.noAnswer;
  });
}
