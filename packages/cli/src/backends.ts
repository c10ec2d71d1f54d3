import { BridgeError } from "@bridge-harness/core";
import type { Headless, Permissions } from "@bridge-harness/headless";
import { modelHeadless } from "@bridge-harness/model";
import { hasCode } from "@bridge-harness/system";
import { builtInAdapters, findAdapter, isNamed } from "./hosts.ts";
import { warn } from "./output.ts";

/** The headless mode of a host, or the built-in agent. */
export async function findBackend(name: string): Promise<Headless> {
  if (isNamed(name)(modelHeadless)) return modelHeadless;
  const adapter = await findAdapter(name).catch((error: unknown) => {
    if (!hasCode(error, "UNKNOWN_HOST")) throw error;
  });
  if (adapter?.headless) return adapter.headless;
  const names = [...(await builtInAdapters()).filter(({ headless }) => headless), modelHeadless].map(
    ({ name }) => name,
  );
  const cause = adapter ? `${adapter.title} cannot run without a terminal` : `no host ${JSON.stringify(name)}`;
  throw new BridgeError("UNKNOWN_HOST", `${cause}. Choose from ${names.join(", ")}.`);
}

export function warnOfCaveats({ caveats = {} }: Headless, permissions: Permissions): void {
  const { always = [], withTools = [] } = caveats;
  for (const caveat of permissions === "none" ? always : [...always, ...withTools]) warn(`Note: ${caveat}`);
}
