import { sep } from "node:path";
import { messageOf } from "@bridge-harness/core";
import type { Adapter, Host, Place } from "./adapter.ts";
import type { ApplyOptions, Outcome } from "./apply.ts";
import { installedHosts } from "./receipts.ts";
import { setupHost, uninstallHost } from "./setup.ts";

export type SetupStep = "setup" | "uninstall";

/**
 * Sets up or uninstalls each host, and prints what changed. One failure does not stop the rest. False if any failed.
 * @internal
 */
export async function runSetup(
  step: SetupStep,
  adapters: readonly (Adapter | Pick<Host, "name" | "title">)[],
  place: Place,
  options: ApplyOptions,
): Promise<boolean> {
  let succeeded = true;
  for (const adapter of adapters) {
    try {
      const isSetUp = async () =>
        (await installedHosts(place.env)).some((host) => host.name === adapter.name && host.root === place.root);
      if (step === "setup" && "install" in adapter) {
        const outcomes = await setupHost(adapter, place, options);
        const changed = outcomes.some(({ action }) => action !== "unchanged" && action !== "kept");
        const state = !changed ? "is up to date" : options.dryRun ? "would be set up" : "is set up";
        console.log(describeOutcomes(`${adapter.title} ${state}.`, outcomes, place, options));
        if (changed && !options.dryRun) console.log(`  ${adapter.advice ?? "Restart it if it is running."}`);
      } else if (await isSetUp()) {
        const outcomes = await uninstallHost(adapter.name, place, options);
        const partly = !options.dryRun && (await isSetUp());
        const state = options.dryRun ? "would be disconnected" : partly ? "is partly connected" : "is disconnected";
        console.log(describeOutcomes(`${adapter.title} ${state}.`, outcomes, place, options));
        succeeded &&= !partly;
      } else {
        console.log(`${adapter.title} is not set up${place.scope === "project" ? " in this project" : ""}.`);
      }
    } catch (error) {
      console.error(`${adapter.title}: ${messageOf(error)}`);
      succeeded = false;
    }
  }
  return succeeded;
}

const verbs = { added: "add", updated: "update", removed: "remove", kept: "keep" };

/**
 * A heading, and a line for each thing that was not already as wanted.
 * @internal
 */
export function describeOutcomes(
  heading: string,
  outcomes: readonly Outcome[],
  { root, scope }: Place,
  { dryRun }: ApplyOptions,
): string {
  const lines = outcomes.flatMap(({ action, path, label }) => {
    if (action === "unchanged") return [];
    const shown = path.startsWith(root + sep) ? (scope === "user" ? "~" : ".") + path.slice(root.length) : path;
    const note = action === "kept" ? " (your own version; --force overrides it)" : "";
    return `  ${dryRun ? `would ${verbs[action]}` : action} ${shown}${label && `: ${label}`}${note}`;
  });
  return [heading, ...lines].join("\n");
}
