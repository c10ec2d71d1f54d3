import { fileURLToPath } from "node:url";
import { brokerVariables } from "@bridge-harness/connect";
import { BridgeError } from "@bridge-harness/system";
import { askIfRunning, askKeeper, keeperName } from "./contact.ts";
import { environmentOf, missingKeys, openVariables } from "./environment.ts";
import type { KeptStatus } from "./protocol.ts";
import { release } from "./release.ts";
import { type Row, rowNames } from "./table.ts";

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
}

/**
 * Has a module run for this home until it calls `finish` or is dropped, through crashes and reboots. Resolves once its
 * process has been started. Calling it again leaves a running one alone, and changed options count from its next start.
 * If that one then finishes it is run once more, so work that was stored before this call is never missed.
 */
export async function keep(env: NodeJS.ProcessEnv, options: KeepOptions): Promise<KeptStatus> {
  const { name, title, module, args = [], cwd, keys = [], inherits = false, remedy } = options;
  if (name === keeperName) throw new BridgeError("INVALID_INPUT", "that is the keeper's own name. Choose another.");
  const variables = openVariables(env);
  const secrets = [...new Set([...keys, ...Object.keys(await brokerVariables(env))])].filter((key) => !variables[key]);
  const path = typeof module === "string" ? module : fileURLToPath(module);
  const wanted: Row = { name, title, module: path, args, cwd, release, variables, keys: secrets, inherits, remedy };
  const row = { ...wanted, keys: secrets.filter((key) => !missingKeys(wanted, env).includes(key)) };
  const { status, contact } = await askKeeper(env, { op: "keep", row, env: environmentOf(row, env) });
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

/** Undefined if it is not in the table, or no keeper runs. */
export async function keptStatus(env: NodeJS.ProcessEnv, name: string): Promise<KeptStatus | undefined> {
  const answer = await askIfRunning(env, { op: "status" });
  answer?.contact.close();
  return answer?.status.processes.find((each) => each.name === name);
}
