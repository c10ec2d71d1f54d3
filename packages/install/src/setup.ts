import { BridgeError } from "@bridge-harness/core";
import type { Adapter, Place } from "./adapter.ts";
import { type ApplyOptions, type Outcome, planChanges } from "./apply.ts";
import { versionOf } from "./detect.ts";
import { lastingFolder, makeLastingCopy, removeLastingCopy } from "./lasting-copy.ts";
import { nodeCommand, removeNodeLauncher, writeNodeLauncher } from "./node.ts";
import { packageOf } from "./package-tree.ts";
import { installedHosts, type Receipt, receiptsOf } from "./receipts.ts";

/** Connects a host, or brings its connection up to date. Needs no network. On an error its files are untouched. */
export async function setupHost(adapter: Adapter, place: Place, options: ApplyOptions = {}): Promise<Outcome[]> {
  const { name, aliases = [], launch, launchFlags, spawnHooks = false } = adapter;
  const { env, scope, root } = place;
  if (adapter.userOnly && scope === "project") {
    throw new BridgeError("INVALID_INPUT", `${adapter.title} cannot be set up for one project. Leave out --project.`);
  }
  const source = packageOf(adapter.module);
  const paths = { node: nodeCommand(env), packageFolder: lastingFolder(env, source.name) };
  const hostVersion = async () => (await versionOf(adapter, place)).version;
  const changes = await adapter.install({ ...place, ...paths, files: adapter.files(place), hostVersion });
  const plan = () => planChanges(name, changes, place, { ...options, host: adapter });
  const { outcomes } = await plan();
  if (options.dryRun) return outcomes;

  await makeLastingCopy(env, source);
  await writeNodeLauncher(env);
  // Copying takes a moment, in which a running host may have saved its settings.
  const fresh = await plan();
  await fresh.commit({
    name,
    aliases,
    scope,
    root,
    launch,
    launchFlags,
    spawnHooks,
    ...paths,
    packageName: source.name,
    packageVersion: source.version,
  });
  return fresh.outcomes;
}

/** Removes exactly what setup added, in every account. It works from setup's record, so it needs no adapter. */
export async function uninstallHost(name: string, place: Place, options: ApplyOptions = {}): Promise<Outcome[]> {
  return undo(await receiptsOf(name, place), place, options);
}

export async function undo(receipts: readonly Receipt[], place: Place, options: ApplyOptions): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const receipt of receipts) {
    const plan = await planChanges(receipt.owner, [], place, { ...options, receipt });
    outcomes.push(...plan.outcomes);
    if (options.dryRun) continue;
    await plan.commit(plan.stillInUse);
    const inUse = (await installedHosts(place.env)).map((host) => host.packageName);
    const copy = receipt.host?.packageName;
    if (copy && !inUse.includes(copy)) await removeLastingCopy(place.env, copy);
    if (inUse.length === 0) await removeNodeLauncher(place.env);
  }
  return outcomes;
}
