import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BridgeError, messageOf } from "@bridge-harness/core";
import type { InstalledHost, SpawnHooks } from "@bridge-harness/install/internal";
import * as z from "zod/mini";

const hook = z.custom((value) => typeof value === "function");
const hooks = z.custom<SpawnHooks>(
  (value) => z.object({ beforeSpawn: hook, afterSpawn: hook }).safeParse(value).success,
);

/** What a host's adapter does around a spawn. Most do nothing: their host passes its terminal's variables on. */
export async function spawnHooksOf(host: InstalledHost): Promise<SpawnHooks | undefined> {
  if (!host.spawnHooks) return undefined;
  const path = join(host.packageFolder, host.spawnHooks);
  try {
    return hooks.parse(await import(pathToFileURL(path).href));
  } catch (error) {
    const cause = error instanceof z.core.$ZodError ? "it must export beforeSpawn and afterSpawn" : messageOf(error);
    throw new BridgeError(
      "INVALID_ADAPTER",
      `cannot use ${path}: ${cause}. Run \`bridge-harness setup ${host.name}\`.`,
    );
  }
}
