import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { FlagsFor, InstalledHost, SpawnHooks } from "@bridge-harness/install/internal";
import { BridgeError, messageOf } from "@bridge-harness/system";

/** What a host's adapter does around a spawn. Most do nothing: their host passes its terminal's variables on. */
export async function spawnHooksOf(host: InstalledHost): Promise<SpawnHooks | undefined> {
  return host.spawnHooks ? load<SpawnHooks>(host, host.spawnHooks, ["beforeSpawn", "afterSpawn"]) : undefined;
}

/** How its adapter turns a model, permissions and a worktree into the host's flags. */
export async function launchFlagsOf(host: InstalledHost): Promise<FlagsFor | undefined> {
  if (!host.launchFlags) return undefined;
  return (await load<{ flagsFor: FlagsFor }>(host, host.launchFlags, ["flagsFor"])).flagsFor;
}

async function load<T>(host: InstalledHost, module: string, functions: readonly (keyof T & string)[]): Promise<T> {
  const path = join(host.packageFolder, module);
  try {
    const loaded: T = await import(pathToFileURL(path).href);
    if (functions.every((name) => typeof loaded[name] === "function")) return loaded;
    throw new Error(`it must export ${functions.join(" and ")}`);
  } catch (error) {
    const remedy = `Run \`bridge-harness setup ${host.name}\``;
    throw new BridgeError("INVALID_ADAPTER", `cannot use ${path}: ${messageOf(error)}. ${remedy}.`);
  }
}
