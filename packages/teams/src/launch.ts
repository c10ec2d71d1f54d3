import { mkdirSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { projectRoot } from "@bridge-harness/core/internal";
import type { InstalledHost, LaunchFlags } from "@bridge-harness/install/internal";
import { BridgeError, bridgeHome, quote } from "@bridge-harness/system";
import { launchFlagsOf } from "./adapter-modules.ts";
import { digestOf } from "./records.ts";
import type { StartRequest, Workplace } from "./request.ts";

/** The host as `setup` recorded it: for the user, or else for the project that `folder` is in. */
export async function hostFor(typed: string, folder: string, env: NodeJS.ProcessEnv): Promise<InstalledHost> {
  const { installedHosts } = await import("@bridge-harness/install/internal");
  const wanted = typed.trim().toLowerCase().replace(/\s+/g, "-");
  const hosts = (await installedHosts(env)).filter(({ launch }) => launch);
  const named = hosts.filter(({ name, aliases }) => name === wanted || aliases.includes(wanted));
  const found = named.find(({ scope }) => scope === "user") ?? (await setUpFor(folder, named));
  if (found) return found;
  const known = [...new Set(hosts.map(({ name }) => name))].join(", ") || "none";
  const cause =
    named.length > 0 ? "is set up only for another project" : `is not set up to be spawned (set up: ${known})`;
  throw new BridgeError("UNKNOWN_HOST", `${quote(typed)} ${cause}. A person can run \`bridge-harness setup HOST\`.`);
}

async function setUpFor(folder: string, hosts: readonly InstalledHost[]): Promise<InstalledHost | undefined> {
  if (hosts.length === 0) return undefined;
  const source = (await import("@bridge-harness/landing")).ownWorktree(folder)?.source ?? projectRoot(folder);
  const isIn = (inner: string, outer: string): boolean => `${inner}${sep}`.startsWith(`${outer}${sep}`);
  return hosts.find(({ root }) => isIn(realpathSync(folder), root) || isIn(root, source));
}

interface HostCommand extends Pick<LaunchFlags, "variables" | "outlivesTerminal"> {
  readonly argv: readonly string[];
  readonly isResumed: boolean;
}

/** What opens the host. Every flag comes from its adapter, but for the `args` of the person's team file. */
export async function commandOf(
  host: InstalledHost,
  { name, model, membership, continuation }: StartRequest,
  { cwd, original }: Workplace,
  env: NodeJS.ProcessEnv,
): Promise<HostCommand> {
  const { check, readable = [], args = [] } = membership ?? {};
  const permissions = membership?.permissions === "none" ? "read" : membership?.permissions;
  const flagsFor = await launchFlagsOf(host);
  if (!flagsFor && (model || permissions)) {
    const cause = `the adapter of ${host.name}, as it was set up, has no flags for ${model ? "a model" : "permissions"}`;
    throw new BridgeError("INVALID_INPUT", `${cause}. Run \`bridge-harness setup ${host.name}\`, or leave that out.`);
  }
  // A host refuses a folder that is not there yet.
  for (const folder of readable) mkdirSync(folder, { recursive: true });
  const flags = await flagsFor?.({
    host: host.name,
    env,
    cwd,
    model,
    permissions,
    readable,
    original,
    commands: simpleCommands(check),
    declared: membership?.env?.map((entry) => entry.replace(/=.*/s, "")) ?? [],
    setUpIn: host.scope === "project" && host.root !== cwd ? host.root : undefined,
    resume: continuation?.resume?.startsWith("-") ? undefined : continuation?.resume,
    scratch: join(bridgeHome(env), "launches", digestOf(name)),
  });
  const { resumeArgs, variables, outlivesTerminal } = flags ?? {};
  const argv = [host.launch, resumeArgs, flags?.args, args].flatMap((part) => part ?? []);
  return { argv, variables, outlivesTerminal, isResumed: resumeArgs !== undefined };
}

/** Hosts judge each part of `a && b` by itself. A line with quotes is left whole, since an operator may be inside them. */
function simpleCommands(line = ""): string[] {
  return (/["'`\\]/.test(line) ? [line] : line.split(/&&|\|\|?|;|\n/)).map((part) => part.trim()).filter(Boolean);
}

/** A model's name goes on the host's command line, where it must never be taken for a flag. */
export function checkedModel(typed: string | undefined): string | undefined {
  const model = typed?.trim();
  if (!model || /^\w[\w./:@+[\]-]{0,199}$/.test(model)) return model || undefined;
  throw new BridgeError("INVALID_INPUT", `${quote(model)} is no model's name. Write it as its host does.`);
}
