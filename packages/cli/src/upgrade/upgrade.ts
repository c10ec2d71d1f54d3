import { existsSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { daemonStatus, stopDaemon } from "@bridge-harness/broker-ws/internal";
import type { RosterEntry } from "@bridge-harness/core";
import { listWorkers } from "@bridge-harness/headless";
import {
  inAccount,
  installedHosts,
  keepPackage,
  packageOf,
  packageTree,
  placeOf,
  runSetup,
} from "@bridge-harness/install/internal";
import { renewKeeper, serviceFile } from "@bridge-harness/keeper";
import { observe } from "@bridge-harness/kit";
import { bridgeHome, countdown, hasCode, messageOf } from "@bridge-harness/system";
import { exitCodes } from "../exit-codes.ts";
import { findAdapter } from "../hosts.ts";
import { describe, installLastingService } from "../keeping.ts";
import { print, table, warn } from "../output.ts";
import { observing } from "../session.ts";
import { sharesOfHome } from "../shares.ts";
import { startSupervisor } from "../supervisor.ts";
import { stopUnkept } from "./before-the-keeper.ts";

const { env } = process;
const home = bridgeHome(env);
/** A running agent shows that it is there every ten minutes. */
const recentMs = 11 * 60_000;

/** Brings all that runs, or will run, for this home to this version. A step that fails does not stop the others. */
export async function upgrade(): Promise<void> {
  const changedHosts = await updateHosts();
  const { titles, supervisorEnv, outsideAgents } = await stopUnkept(env);
  for (const title of titles) await print(`Stopped ${title}.`);
  await step(replaceDaemon);
  await step(async () => describe(await renewKeeper(env, successorOf)));
  if (existsSync(serviceFile(env))) await step(installLastingService);
  await step(sharesOfHome);
  await step(() =>
    observing(async (bridge) => {
      if (supervisorEnv) {
        const own = Object.entries(env).filter(([, value]) => value);
        await startSupervisor(bridge, { ...supervisorEnv, ...Object.fromEntries(own) });
        await print("Started the supervisor of workers, with the variables of this shell over its own.");
      }
      const workers = (await listWorkers(bridge, env)).map(({ id }) => id);
      await nameAgents(
        (await bridge.agents()).filter(({ id }) => !workers.includes(id)),
        changedHosts,
      );
    }),
  );
  for (const name of outsideAgents) await print(`Add the A2A agent ${name} again: bridge-harness a2a add ${name} URL`);
}

async function step(work: () => Promise<unknown>): Promise<void> {
  await work().catch((error: unknown) => {
    warn(messageOf(error));
    process.exitCode = exitCodes.failed;
  });
}

/** Sets up again each host that is set up, in each account and project. Resolves with those whose code has changed. */
async function updateHosts(): Promise<Set<string>> {
  const hosts = await installedHosts(env);
  const builds = (): string[] =>
    hosts.map(({ packageFolder }) => (existsSync(packageFolder) ? realpathSync(packageFolder) : ""));
  const before = builds();
  for (const { name, scope, root, account } of hosts.filter((host) => existsSync(host.root))) {
    await step(async () => {
      const adapter = await findAdapter(name, env);
      const place = placeOf({ project: scope === "project" ? root : undefined });
      if (!(await runSetup("setup", [adapter], inAccount(adapter, place, account), {})))
        process.exitCode = exitCodes.failed;
    });
  }
  const after = builds();
  return new Set(hosts.filter((_, index) => before[index] !== after[index]).map(({ name }) => name));
}

/** An agent of an older version starts its own daemon again at once, so this tries until today's is first. */
async function replaceDaemon(): Promise<void> {
  const daemon = await daemonStatus(home);
  if (!daemon) return;
  if (daemon.url && (await refusal()) === undefined)
    return print("Restart `bridge-harness broker serve` when it suits you.");
  const left = countdown(60_000);
  for (let refused: unknown = true; refused; ) {
    await stopDaemon(home);
    refused = await refusal();
    if (refused && left() <= 0) throw refused;
  }
  await print(daemon.url ? "Stopped `bridge-harness broker serve`. Start it again." : "Restarted the embedded broker.");
}

/** Why this version is not let onto the bridge, if it is not. */
async function refusal(): Promise<unknown> {
  const bridge = observe();
  try {
    return await bridge.ready();
  } catch (error) {
    if (hasCode(error, "UNSUPPORTED_VERSION")) return error;
    throw error;
  } finally {
    await bridge.close();
  }
}

/** The same module in this installation. One that ran from a copy in the home gets a new copy. */
async function successorOf(module: string): Promise<string | undefined> {
  const [folder, ...within] = module.split(sep).slice(-3);
  const found = packageTree(packageOf(import.meta.url)).get(
    join("node_modules", "@bridge-harness", folder ?? "", ...within),
  );
  if (!found || !module.startsWith(home + sep)) return found;
  return join(await keepPackage(env, pathToFileURL(found).href), ...within);
}

/** One that is too old for the wire is shut out, and so looks offline. */
async function nameAgents(roster: readonly RosterEntry[], changedHosts: ReadonlySet<string>): Promise<void> {
  const agents = roster.filter(({ host, origin, status, seenAt }) => {
    if (origin || ["human", "cli", "supervisor"].includes(host)) return false;
    return status === "offline" ? Date.now() - seenAt < recentMs : changedHosts.has(host);
  });
  if (agents.length === 0) return print("No agent has to be restarted.");
  await print("Restart those of these agents that are running, and resume their conversations:");
  await print(table(agents.map(({ name, host, cwd }) => ["", name, host, cwd])));
}
