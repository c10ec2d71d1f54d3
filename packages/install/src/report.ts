import { sep } from "node:path";
import { messageOf } from "@bridge-harness/core";
import { accountOf, receiptOf } from "./account.ts";
import type { Adapter, Host, Place } from "./adapter.ts";
import type { ApplyOptions, Outcome } from "./apply.ts";
import { receiptsOf } from "./receipts.ts";
import { setupHost, undo } from "./setup.ts";

export type SetupStep = "setup" | "uninstall";

/**
 * Sets up or uninstalls each host, and prints what changed. One failure does not stop the rest. False if any failed.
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
      if (step === "setup" && "install" in adapter) await reportSetup(adapter, place, options);
      else if (!(await reportUninstall(adapter, place, options))) succeeded = false;
    } catch (error) {
      console.error(`${adapter.title}: ${messageOf(error)}`);
      succeeded = false;
    }
  }
  return succeeded;
}

async function reportSetup(adapter: Adapter, place: Place, options: ApplyOptions): Promise<void> {
  const outcomes = await setupHost(adapter, place, options);
  const changed = outcomes.some(({ action }) => action !== "unchanged" && action !== "kept");
  const state = !changed ? "is up to date" : options.dryRun ? "would be set up" : "is set up";
  console.log(describeOutcomes(`${adapter.title} ${state}.`, outcomes, place, options));
  if (changed && !options.dryRun) console.log(`  ${adapter.advice ?? "Restart it if it is running."}`);
}

/** An adapter whose account variable is set leaves that account. Otherwise the host leaves every one. */
async function reportUninstall(
  host: Adapter | Pick<Host, "name" | "title">,
  place: Place,
  options: ApplyOptions,
): Promise<boolean> {
  const all = await receiptsOf(host.name, place);
  const isChosen = "install" in host && Object.keys(accountOf(host, place)?.variables ?? {}).length > 0;
  const leaving = isChosen ? all.filter((receipt) => receipt === receiptOf(all, host, place)) : all;
  const outcomes = await undo(leaving, place, options);
  const left = options.dryRun ? [] : await receiptsOf(host.name, place);
  const partly = left.some(({ file }) => leaving.some((receipt) => receipt.file === file));
  const where = isChosen ? ` in ${host.files(place).folder}` : place.scope === "project" ? " in this project" : "";
  const state = options.dryRun ? "would be disconnected" : partly ? "is partly connected" : "is disconnected";
  if (leaving.length === 0) console.log(`${host.title} is not set up${where}.`);
  else console.log(describeOutcomes(`${host.title} ${state}.`, outcomes, place, options));
  for (const { account } of all.filter((receipt) => !leaving.includes(receipt))) {
    const remedy = `Run this without ${isChosen && host.accountVariables?.join(" or ")} to disconnect every account.`;
    console.log(`  It is still set up in ${account?.folder ?? "another folder"}. ${remedy}`);
  }
  return !partly;
}

const verbs = { added: "add", updated: "update", removed: "remove", kept: "keep" };

/** A heading, and a line for each thing that was not already as wanted. */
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
