import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import { installedHosts, isDetected, placeOf } from "@bridge-harness/install/internal";
import { removeFolder } from "@bridge-harness/system/files";
import { findOnPath } from "@bridge-harness/system/processes";
import { builtInAdapters } from "../hosts.ts";
import { interruption } from "../input.ts";
import { print, table } from "../output.ts";
import { stopEverything } from "../stop-everything.ts";

export async function demo(): Promise<void> {
  await print("\nA scripted exchange: there is no model, but the two processes, the broker and the tools are real.\n");
  const interrupted = interruption();
  await perform([exchange, droppedTask, landing], interrupted);
  if (interrupted.aborted) process.exitCode = 130;
  else await print(await nextSteps());
}

interface Stage {
  /** Starts one of the scripts beside this file, as the agent `name`. */
  start(script: string, name: string): ChildProcess;
  /** Resolves when that agent next says that it has done its part. */
  report(agent: ChildProcess): Promise<void>;
}

/** Bob reports when he is ready, and Alice when she has nothing more to say. */
async function exchange({ start, report }: Stage): Promise<void> {
  for (const name of ["bob", "alice"]) await report(start("agent.js", name));
}

async function droppedTask({ start, report }: Stage): Promise<void> {
  await print("\nA scripted task, whose first holder dies. Its grace period is 1 s here, and 30 s by default.\n");
  const lead = start("task-agent.js", "lead");
  await report(lead);
  const carol = start("task-agent.js", "carol");
  await report(carol);
  await print("  carol is killed with the task in hand");
  carol.kill("SIGKILL");
  start("task-agent.js", "dave");
  await report(lead);
}

async function landing({ start, report }: Stage): Promise<void> {
  if (findOnPath("git", process.env).length === 0)
    return print("\nWith git on PATH, a scripted task would now be checked and landed.");
  await print("\nA scripted builder, whose work has to pass a check. The repository is a temporary one.\n");
  await report(start("landing-agent.js", "erin"));
}

/** On a broker of its own, so that the person's agents see nothing of it. */
async function perform(acts: readonly ((stage: Stage) => Promise<void>)[], interrupted: AbortSignal): Promise<void> {
  const home = await mkdtemp(join(tmpdir(), "bridge-demo-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("BRIDGE_"));
  const env = { ...Object.fromEntries(inherited), BRIDGE_HOME: home };
  const folder = join(dirname(createRequire(import.meta.url).resolve("@bridge-harness/cli")), "demo");
  const exits = new Map<ChildProcess, Promise<unknown>>();
  const stage: Stage = {
    start(script, name) {
      const agent = fork(join(folder, script), [name], { env });
      exits.set(agent, once(agent, "exit"));
      return agent;
    },
    async report(agent) {
      const reported = once(agent, "message", { signal: interrupted }).then(() => true);
      const ended = [...exits].filter(([{ killed }]) => !killed).map(([, exit]) => exit.then(() => false));
      if (await Promise.race([reported, ...ended])) return;
      throw new BridgeError("DEMO_FAILED", "a scripted agent ended early. Run `bridge-harness doctor`.");
    },
  };
  async function dismiss(): Promise<void> {
    for (const agent of exits.keys()) if (agent.connected) agent.disconnect();
    await Promise.allSettled(exits.values());
    exits.clear();
  }
  try {
    for (const act of acts) await act(stage).finally(dismiss);
  } catch (error) {
    if (!interrupted.aborted) throw error;
  } finally {
    await stopEverything(env, {});
    await removeFolder(home);
  }
}

async function nextSteps(): Promise<string> {
  const command = process.env.npm_lifecycle_event === "start" ? "npm start --" : "bridge-harness";
  const place = placeOf();
  const adapters = await builtInAdapters();
  const found = adapters.filter((adapter) => isDetected(adapter, place));
  if (found.length === 0) {
    const titles = adapters.map((adapter) => adapter.title).join(", ");
    return `\nNo host was found on this machine. Install one of ${titles}, and run:\n\n  ${command} setup\n`;
  }
  const connected = (await installedHosts(place.env)).filter((host) => host.scope === "user").map((host) => host.name);
  const rows = found.map(({ name, title }) => [
    title,
    connected.includes(name) ? "connected" : `${command} setup ${name}`,
  ]);
  const list = table(rows).replace(/^/gm, "  ");
  return `\nThe hosts on this machine, and the command that connects each. Nothing has been changed.\n\n${list}\n`;
}
