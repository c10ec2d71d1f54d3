import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { BridgeError } from "@bridge-harness/core";
import {
  type Adapter,
  type Host,
  installedHosts,
  isDetected,
  type Place,
  placeOf,
} from "@bridge-harness/install/internal";
import { hasCode } from "@bridge-harness/system";
import * as z from "zod/mini";

/** The adapter packages that come with the command. Each is loaded only when hosts are looked up. */
const builtIn: readonly (() => Promise<object>)[] = [
  () => import("@bridge-harness/claude-code"),
  () => import("@bridge-harness/pi"),
  () => import("@bridge-harness/codex"),
  () => import("@bridge-harness/gemini"),
  () => import("@bridge-harness/opencode"),
  () => import("@bridge-harness/copilot"),
  () => import("@bridge-harness/qwen"),
  () => import("@bridge-harness/cline"),
  () => import("./mcp-hosts.ts"),
];

const method = z.custom((value) => typeof value === "function");
const shape = z.object({
  name: z.string().check(z.regex(/^[a-z][a-z0-9-]*$/)),
  title: z.string(),
  module: z.string(),
  files: method,
  install: method,
});
const adapterPackage = z.object({
  adapters: z.array(z.custom<Adapter>((value) => shape.safeParse(value).success)).check(z.minLength(1)),
});

export async function builtInAdapters(): Promise<Adapter[]> {
  const modules = await Promise.all(builtIn.map((load) => load()));
  return modules.flatMap((module) => adapterPackage.safeParse(module).data?.adapters ?? []);
}

/** The built-in adapters, and those from other packages that have been set up. */
export async function allAdapters(env: NodeJS.ProcessEnv): Promise<Adapter[]> {
  const names = new Set([...(await builtInAdapters()), ...(await installedHosts(env))].map((host) => host.name));
  return (await Promise.all([...names].map((name) => lookUp(name, env)))).filter((adapter) => adapter !== undefined);
}

/** The hosts that the user has, or that a project has settings for. */
export async function detectHosts(place: Place = placeOf()): Promise<Host[]> {
  return (await allAdapters(place.env)).filter((host) => isDetected(host, place));
}

/** By name or alias, whether or not it is installed. */
export async function findHost(name: string, env: NodeJS.ProcessEnv = process.env): Promise<Host> {
  return findAdapter(name, env);
}

/** By name or alias, in any letter case: a built-in adapter, or one from another package that has been set up. */
export async function findAdapter(name: string, env: NodeJS.ProcessEnv = process.env): Promise<Adapter> {
  const adapter = await lookUp(name, env);
  if (adapter) return adapter;
  throw await unknownHost(name, "");
}

/** What `setup NAME` means: a host, or else every adapter of the package with that name or in that folder. */
export async function adaptersToSetUp(name: string, env: NodeJS.ProcessEnv, cwd: string): Promise<Adapter[]> {
  const known = (await builtInAdapters()).find(isNamed(name));
  if (known) return [known];
  const entry = resolvePackage(name, cwd);
  if (entry) return loadAdapters(name, entry);
  const installed = await lookUp(name, env);
  if (installed) return [installed];
  throw await unknownHost(name, " For an adapter from another package, install that with npm first.");
}

export function isNamed(name: string): (host: Pick<Adapter, "name" | "aliases">) => boolean {
  const wanted = name.trim().toLowerCase().replace(/\s+/g, "-");
  return (host) => host.name === wanted || (host.aliases?.includes(wanted) ?? false);
}

async function lookUp(name: string, env: NodeJS.ProcessEnv): Promise<Adapter | undefined> {
  const known = (await builtInAdapters()).find(isNamed(name));
  if (known) return known;
  const installed = (await installedHosts(env)).find(isNamed(name));
  const entry = installed && resolvePackage(installed.packageName, installed.packageFolder);
  return entry ? (await loadAdapters(installed.packageName, entry)).find(isNamed(name)) : undefined;
}

/** Looks in a folder, then among the packages of the current project, then beside this command. Fetches nothing. */
function resolvePackage(name: string, cwd: string): string | undefined {
  const manifest = join(resolve(cwd, name), "package.json");
  const isFolder = /^[./]/.test(name) && existsSync(manifest);
  // Only a package's name goes through its `exports`, also from inside the package.
  const attempts: [from: string, request: string][] = isFolder
    ? [
        [manifest, z.object({ name: z.string() }).parse(createRequire(manifest)(manifest)).name],
        [manifest, "./"],
      ]
    : [
        [join(cwd, "package.json"), name],
        [import.meta.url, name],
      ];
  for (const [from, request] of attempts) {
    try {
      const entry = createRequire(from).resolve(request);
      if (isAbsolute(entry)) return entry;
    } catch (error) {
      if (hasCode(error, "MODULE_NOT_FOUND")) continue;
      if (!hasCode(error, "ERR_PACKAGE_PATH_NOT_EXPORTED")) throw error;
      throw new BridgeError("INVALID_ADAPTER", `${name} has no main entry. Give its "exports" a "default" condition.`);
    }
  }
  return undefined;
}

async function loadAdapters(name: string, entry: string): Promise<Adapter[]> {
  const { data } = adapterPackage.safeParse(await import(pathToFileURL(entry).href));
  if (data) return data.adapters;
  throw new BridgeError(
    "INVALID_ADAPTER",
    `${name} is not an adapter package. It must export "adapters": a list, each with a lowercase name, title, module, files and install.`,
  );
}

async function unknownHost(name: string, more: string): Promise<BridgeError> {
  const names = (await builtInAdapters()).map((adapter) => adapter.name);
  return new BridgeError("UNKNOWN_HOST", `no host ${JSON.stringify(name)}. Choose from ${names.join(", ")}.${more}`);
}
