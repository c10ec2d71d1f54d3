import { rmSync } from "node:fs";
import { join } from "node:path";
import { type KeptDashboard, keptDashboard, saveKeptDashboard } from "@bridge-harness/connect/internal";
import { keepPackage } from "@bridge-harness/install/internal";
import { drop, keep } from "@bridge-harness/keeper";
import { BridgeError, poll } from "@bridge-harness/system";
import { readIfThere } from "@bridge-harness/system/files";
import { addressOf, type Wish } from "./address.ts";
import { startFile } from "./start-file.ts";

const name = "dashboard";
const patienceMs = 45_000;

/** Has the keeper run the dashboard, and resolves once it listens. If it cannot, an earlier address stays in use. */
export async function keepDashboard(env: NodeJS.ProcessEnv, wish: Wish): Promise<KeptDashboard> {
  const [address, earlier] = [addressOf(wish), keptDashboard(env)];
  const problem = await start(env, address);
  if (!problem) return address;
  await (earlier ? start(env, earlier) : dropDashboard(env));
  throw new BridgeError("PORT_UNAVAILABLE", `${problem}. Choose another with --listen.`);
}

/** False if it was not kept. Pairings stay. */
export function dropDashboard(env: NodeJS.ProcessEnv): Promise<boolean> {
  saveKeptDashboard(env, undefined);
  return drop(env, name);
}

/** Resolves with why it cannot listen, or with "". */
async function start(env: NodeJS.ProcessEnv, address: KeptDashboard): Promise<string> {
  // It runs from a copy that outlasts an `npx` cache.
  const module = join(await keepPackage(env, import.meta.url), "dist", "kept.js");
  await drop(env, name);
  rmSync(startFile(env), { force: true });
  saveKeptDashboard(env, address);
  const remedy = "Read `bridge-harness keeper logs dashboard`, then run `bridge-harness dashboard keep` again.";
  await keep(env, { name, title: `the dashboard at ${address.origin}`, module, remedy });
  const line = await poll(async () => readIfThere(startFile(env)), { withinMs: patienceMs });
  if (line) return line.trim();
  throw new BridgeError("KEEPER_FAILED", `the dashboard did not start. ${remedy}`);
}
