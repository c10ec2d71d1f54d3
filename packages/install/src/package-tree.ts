import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { BridgeError } from "@bridge-harness/core";
import { checkNesting } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { ancestors } from "./draft.ts";

export interface Package {
  readonly folder: string;
  readonly name: string;
  readonly version: string;
}

const ranges = z.optional(z.record(z.string(), z.string()));
const manifestSchema = z.object({
  name: z.string(),
  version: z._default(z.string(), "0.0.0"),
  files: z.optional(z.array(z.string())),
  dependencies: ranges,
  optionalDependencies: ranges,
  peerDependencies: ranges,
  peerDependenciesMeta: z.optional(z.record(z.string(), z.object({ optional: z.optional(z.boolean()) }))),
});

/** The package that a module belongs to. */
export function packageOf(moduleUrl: string): Package {
  const path = realpathSync(fileURLToPath(moduleUrl));
  const folder = ancestors(path).find((each) => existsSync(join(each, "package.json")));
  if (!folder) throw new BridgeError("INVALID_ADAPTER", `${path} is in no package. Add a package.json above it.`);
  const { name, version } = manifest(folder);
  return { folder, name, version };
}

/**
 * Lays a package and all that it needs at run time out as a `node_modules` with no links, whichever package manager
 * installed it. Maps each file's path in that layout to where it is now.
 */
export function packageTree(root: Package): Map<string, string> {
  const placed = new Map([[join("node_modules", root.name), root.folder]]);
  for (const [target, source] of placed) {
    const { name: user, dependencies, optionalDependencies, peerDependencies, peerDependenciesMeta } = manifest(source);
    const peers = Object.keys(peerDependencies ?? {}).filter((name) => !peerDependenciesMeta?.[name]?.optional);
    for (const name of [...Object.keys({ ...dependencies, ...optionalDependencies }), ...peers]) {
      const found = lookups(source, name).find((each) => existsSync(join(each, "package.json")));
      if (!found) {
        if (!dependencies?.[name] || optionalDependencies?.[name]) continue;
        throw new BridgeError("INVALID_ADAPTER", `${user} needs ${name}, which is not installed. Install it again.`);
      }
      const visible = lookups(target, name).find((each) => placed.has(each));
      if (visible && placed.get(visible) === realpathSync(found)) continue;
      placed.set(join(visible ? target : "", "node_modules", name), realpathSync(found));
    }
  }
  return new Map(
    [...placed].flatMap(([target, source]) => filesOf(source).map((file) => [join(target, file), join(source, file)])),
  );
}

function lookups(from: string, name: string): string[] {
  return [from, ...ancestors(from)].map((folder) => join(folder, "node_modules", name));
}

function manifest(folder: string): z.infer<typeof manifestSchema> {
  const path = join(folder, "package.json");
  const text = readFileSync(path, "utf8");
  checkNesting(text, path);
  return manifestSchema.parse(JSON.parse(text));
}

/** An installed package holds only what was published. A checkout also holds sources, which `files` tells apart. */
function filesOf(folder: string): string[] {
  const { files } = manifest(folder);
  const listed = files && !folder.split(sep).includes("node_modules") && !files.some((each) => /[*!{]/.test(each));
  return (listed ? ["package.json", "LICENSE", ...files] : ["."]).flatMap((path) => walk(folder, path));
}

function walk(folder: string, path: string): string[] {
  const stats = statSync(join(folder, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const names = readdirSync(join(folder, path)).filter((name) => name !== "node_modules" && name !== ".git");
  return names.sort().flatMap((name) => walk(folder, join(path, name)));
}
