import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";

export function keeperFiles(
  env: NodeJS.ProcessEnv,
): Record<"folder" | "table" | "tickets" | "lock" | "starting", string> {
  const folder = join(bridgeHome(env), "keeper");
  return {
    folder,
    table: join(folder, "table"),
    tickets: join(folder, "tickets"),
    lock: join(folder, "lock"),
    starting: join(folder, "starting"),
  };
}

/** Where the output of a kept process goes. The keeper's own is that of `keeper`. */
export function logOf(env: NodeJS.ProcessEnv, name: string): string {
  return join(keeperFiles(env).folder, "logs", `${encodeURIComponent(name)}.log`);
}

/** Exists once that process has said that it has finished, until the keeper has seen it. */
export function finishedMark(env: NodeJS.ProcessEnv, name: string): string {
  return join(keeperFiles(env).folder, "finished", encodeURIComponent(name));
}

export function rowNames(env: NodeJS.ProcessEnv): string[] {
  return namesIn(keeperFiles(env).table, ".json");
}

/** Those that have a log, in the table or not. */
export function loggedNames(env: NodeJS.ProcessEnv): string[] {
  return namesIn(dirname(logOf(env, "any")), ".log");
}

function namesIn(folder: string, ending: string): string[] {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith(ending)) : [];
  return files.sort().map((file) => decodeURIComponent(file.slice(0, -ending.length)));
}
