import { fileURLToPath } from "node:url";
import { chosenVariables } from "@bridge-harness/connect/internal";
import { BridgeError } from "@bridge-harness/system";
import { askIfRunning, askKeeper, keeperName } from "./contact.ts";
import { checkOf, environmentOf, openVariables, watchVariables } from "./environment.ts";
import { rowNames } from "./files.ts";
import type { KeptStatus } from "./protocol.ts";
import { isOlder, release } from "./release.ts";
import { type Row, readRows } from "./table.ts";

export interface KeepOptions {
  /** One process of this name runs in a home. */
  readonly name: string;
  /** What a person would call it: "the link to colleagues". */
  readonly title: string;
  /** A built module, which Node runs as a program. */
  readonly module: URL | string;
  /** They are written down, so they hold no secret. */
  readonly args?: readonly string[];
  /** Default: the home. */
  readonly cwd?: string;
  /**
   * The names of the secrets that it needs. Those that are set now are held in memory, and it is never started without
   * them. Those of the broker are added.
   */
  readonly keys?: readonly string[];
  /** It gets the caller's whole environment but its identity, as one that runs the person's commands must. */
  readonly inherits?: boolean;
  /** What the person should do when it keeps failing. */
  readonly remedy?: string;
  /** One that is running is stopped first. */
  readonly restart?: boolean;
}

/**
 * Has a module run for this home until it calls `finish` or is dropped, through crashes and reboots. Resolves once its
 * process has been started. Calling it again leaves a running one alone, and changed options count from its next start.
 * If that one then finishes it is run once more, so work that was stored before this call is never missed.
 */
export async function keep(env: NodeJS.ProcessEnv, options: KeepOptions): Promise<KeptStatus> {
  const { name, title, module, args = [], cwd, inherits = false, remedy, restart } = options;
  if (name === keeperName) throw new BridgeError("INVALID_INPUT", "that is the keeper's own name. Choose another.");
  const variables = openVariables(env);
  const named = new Set([...(options.keys ?? []), ...(await chosenVariables(env))]);
  const keys = [...named].filter((key) => env[key]?.trim() && !variables[key]);
  const path = typeof module === "string" ? module : fileURLToPath(module);
  const check = checkOf({ keys }, env);
  const row: Row = { name, title, module: path, args, cwd, release, variables, keys, check, inherits, remedy };
  const request = { op: "keep", watch: watchVariables(env), row, env: environmentOf(row, env), restart } as const;
  const { status, contact } = await askKeeper(env, request);
  contact.close();
  return status.processes.find((each) => each.name === name) ?? { name, title, state: "stopped", missingKeys: [] };
}

/** Takes it out of the table, and resolves once its process has ended. False if it was not there. */
export async function drop(env: NodeJS.ProcessEnv, name: string): Promise<boolean> {
  if (!isKept(env, name)) return false;
  (await askKeeper(env, { op: "drop", name })).contact.close();
  return true;
}

/** Whether it is in the table. It reads one folder, and asks nobody. */
export function isKept(env: NodeJS.ProcessEnv, name: string): boolean {
  return rowNames(env).includes(name);
}

/** Whether it is in the table, with a module that is at least as new as this code. */
export function isCurrent(env: NodeJS.ProcessEnv, name: string): boolean {
  return readRows(env).some((row) => row.name === name && !isOlder(row.release, release));
}

/** Undefined if it is not in the table, or no keeper runs. */
export async function keptStatus(env: NodeJS.ProcessEnv, name: string): Promise<KeptStatus | undefined> {
  const answer = await askIfRunning(env, { op: "status" });
  answer?.contact.close();
  return answer?.status.processes.find((each) => each.name === name);
}
