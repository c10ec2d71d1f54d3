import { BridgeError } from "@bridge-harness/core";
import type { DenyRules } from "@bridge-harness/core/guards";
import type { Headless, Permissions, Turn } from "@bridge-harness/headless";
import { modelHeadless } from "@bridge-harness/model";
import { hasCode } from "@bridge-harness/system";
import { allAdapters, builtInAdapters, findAdapter, isNamed } from "./hosts.ts";
import { warn } from "./output.ts";

/** The headless mode of a host, or the built-in agent. */
export async function findBackend(name: string): Promise<Headless> {
  if (isNamed(name)(modelHeadless)) return underEveryHostsRules(modelHeadless);
  const adapter = await findAdapter(name).catch((error: unknown) => {
    if (!hasCode(error, "UNKNOWN_HOST")) throw error;
  });
  if (adapter?.headless) return underEveryHostsRules(adapter.headless);
  const cause = adapter ? `${adapter.title} cannot run without a terminal` : `no host ${JSON.stringify(name)}`;
  throw new BridgeError("UNKNOWN_HOST", `${cause}. Choose from ${(await backendNames()).join(", ")}.`);
}

export async function backendNames(): Promise<string[]> {
  const adapters = (await builtInAdapters()).filter(({ headless }) => headless);
  return [...adapters, modelHeadless].map(({ name }) => name);
}

/** A project says once, to whichever host its people use, what no model may read. */
async function underEveryHostsRules(backend: Headless): Promise<Headless> {
  const adapters = await allAdapters(process.env);
  const rulesFor =
    (turn: Turn): DenyRules =>
    (place) =>
      [turn, ...adapters].flatMap((each) => each.denyRules?.(place) ?? []);
  return { ...backend, run: (turn) => backend.run({ ...turn, denyRules: rulesFor(turn) }) };
}

export function warnOfCaveats({ caveats = {} }: Headless, permissions: Permissions): void {
  const { always = [], withTools = [] } = caveats;
  for (const caveat of permissions === "none" ? always : [...always, ...withTools]) warn(`Note: ${caveat}`);
}
