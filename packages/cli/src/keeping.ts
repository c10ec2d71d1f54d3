import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { keepPackage, lastingNode } from "@bridge-harness/install/internal";
import {
  installService,
  type KeptStatus,
  keeperScript,
  keeperStatus,
  loggedNames,
  logOf,
  startKeeper,
  stopKeeper,
  uninstallService,
} from "@bridge-harness/keeper";
import { wantsKeeper } from "@bridge-harness/keeper/attend";
import { BridgeError, quote } from "@bridge-harness/system";
import { readIfThere } from "@bridge-harness/system/files";
import { exitCodes } from "./exit-codes.ts";
import { print, printJson, table } from "./output.ts";

const { env } = process;

export async function status({ json }: { json?: boolean }): Promise<void> {
  const { pid, version, processes } = await keeperStatus(env);
  if (!pid) process.exitCode = exitCodes.failed;
  if (json) return printJson({ running: pid !== undefined, pid, version, processes });
  const idle = wantsKeeper(env) ? "Run `bridge-harness keeper start`." : "It has nothing to keep.";
  await print(pid ? `The keeper is running (pid ${pid}, version ${version}).` : `The keeper is not running. ${idle}`);
  await describe(processes);
}

export async function start(): Promise<void> {
  const { pid, processes } = await startKeeper(env, { asked: true });
  await print(`The keeper is running (pid ${pid}).${wantsKeeper(env) ? "" : " It has nothing to keep, and will end."}`);
  await describe(processes);
  if (processes.some(({ state }) => state !== "running")) process.exitCode = exitCodes.failed;
}

export async function stop(): Promise<void> {
  const titles = await stopKeeper(env);
  await print(titles.map((title) => `Stopped ${title}.`).join("\n") || "The keeper is not running.");
}

export async function logs(typed = "keeper"): Promise<void> {
  const [name, known] = [typed.trim().toLowerCase(), new Set(["keeper", ...loggedNames(env)])];
  if (!known.has(name)) {
    throw new BridgeError("INVALID_INPUT", `there is no log of ${quote(typed)}. Name one of ${[...known].join(", ")}.`);
  }
  const file = logOf(env, name);
  await print(`${readIfThere(`${file}.old`) ?? ""}${readIfThere(file) ?? ""}`.trimEnd());
}

export async function install(): Promise<void> {
  await print(`Wrote ${await installLastingService()}. The keeper starts when you log in.`);
}

/** The service runs a copy that outlasts an `npx` cache. */
export async function installLastingService(): Promise<string> {
  const folder = await keepPackage(env, pathToFileURL(keeperScript).href);
  return installService(env, [lastingNode(env), join(folder, "dist", "keeper.js")]);
}

export async function uninstall(): Promise<void> {
  await print((await uninstallService(env)) ? "The keeper no longer starts when you log in." : "It was not installed.");
}

export async function describe(processes: readonly KeptStatus[]): Promise<void> {
  if (processes.length === 0) return;
  const rows = processes.map(({ name, state, pid, title }) => [name, state, `${pid ?? ""}`, title]);
  await print(table([["NAME", "STATE", "PID", ""], ...rows]));
  for (const { name, problem, remedy } of processes) if (problem) await print(`${name}: ${problem}\n  ${remedy}`);
}
