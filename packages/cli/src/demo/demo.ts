import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { stopDaemon } from "@bridge-harness/broker-ws";
import { BridgeError } from "@bridge-harness/core";
import { installedHosts, isDetected, placeOf } from "@bridge-harness/install";
import { builtInAdapters } from "../hosts.ts";
import { interruption } from "../input.ts";
import { print, table } from "../output.ts";

export async function demo(): Promise<void> {
  await print("\nA scripted exchange: there is no model, but the two processes, the broker and the tools are real.\n");
  const interrupted = interruption();
  await exchange(interrupted);
  if (interrupted.aborted) process.exitCode = 130;
  else await print(await nextSteps());
}

/** On a broker of its own, so that the person's agents see nothing of it. */
async function exchange(interrupted: AbortSignal): Promise<void> {
  const home = await mkdtemp(join(tmpdir(), "bridge-demo-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("BRIDGE_"));
  const env = { ...Object.fromEntries(inherited), BRIDGE_HOME: home };
  const script = join(dirname(createRequire(import.meta.url).resolve("@bridge-harness/cli")), "demo", "agent.js");
  const agents: ChildProcess[] = [];
  const exits: Promise<unknown>[] = [];
  try {
    // Bob reports when he is ready, and Alice when she has nothing more to say.
    for (const name of ["bob", "alice"]) {
      const agent = fork(script, [name], { env });
      agents.push(agent);
      exits.push(once(agent, "exit"));
      const reported = once(agent, "message", { signal: interrupted }).then(() => true);
      if (!(await Promise.race([reported, ...exits.map((exit) => exit.then(() => false))]))) {
        throw new BridgeError("DEMO_FAILED", "a scripted agent ended early. Run `bridge-harness doctor`.");
      }
    }
  } catch (error) {
    if (!interrupted.aborted) throw error;
  } finally {
    for (const agent of agents) if (agent.connected) agent.disconnect();
    await Promise.allSettled(exits);
    await stopDaemon(home);
    await rm(home, { recursive: true, force: true });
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
