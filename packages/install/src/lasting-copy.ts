import { createHash } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { bridgeHome } from "@bridge-harness/connect";
import { linkedFolder, linkFolder, removeFolder } from "@bridge-harness/system/files";
import { type Package, packageOf, packageTree } from "./package-tree.ts";

/** Where hosts find the package. The path is the same for every version. */
export function lastingFolder(env: NodeJS.ProcessEnv, name: string): string {
  return join(shelf(env, name), "current", "node_modules", name);
}

/**
 * Each build has a folder of its own, and the `current` link moves to it in one step. The build before it stays,
 * because agents that are running still load parts of it.
 */
export async function makeLastingCopy(env: NodeJS.ProcessEnv, source: Package): Promise<void> {
  const folder = shelf(env, source.name);
  const tree = packageTree(source);
  const build = `${source.version}-${await fingerprint(tree)}`;
  const current = join(folder, "current");
  const before = await linkedFolder(current);

  await mkdir(folder, { recursive: true, mode: 0o700 });
  const copy = join(folder, build);
  if (![...tree.keys()].every((file) => existsSync(join(copy, file)))) {
    const staging = await mkdtemp(join(folder, ".staging-"));
    try {
      await copyTree(tree, staging);
      await rm(copy, { recursive: true, force: true });
      await rename(staging, copy);
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }
  if (before === build) return;
  await linkFolder(current, build);
  for (const name of await readdir(folder)) {
    if (!name.startsWith(".") && !["current", build, before].includes(name)) {
      await removeFolder(join(folder, name));
    }
  }
}

/** Makes a lasting copy of the package that a module belongs to, and resolves with its folder. */
export async function keepPackage(env: NodeJS.ProcessEnv, moduleUrl: string): Promise<string> {
  const source = packageOf(moduleUrl);
  await makeLastingCopy(env, source);
  return lastingFolder(env, source.name);
}

export async function removeLastingCopy(env: NodeJS.ProcessEnv, name: string): Promise<void> {
  await removeFolder(shelf(env, name));
}

/** Copies the package that a module belongs to, and all that it needs at run time, into `folder/node_modules`. */
export function copyPackage(moduleUrl: string, folder: string): Promise<void> {
  return copyTree(packageTree(packageOf(moduleUrl)), folder);
}

async function copyTree(tree: ReadonlyMap<string, string>, folder: string): Promise<void> {
  for (const [file, source] of tree) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await copyFile(source, join(folder, file), constants.COPYFILE_FICLONE);
  }
}

function shelf(env: NodeJS.ProcessEnv, name: string): string {
  return join(bridgeHome(env), "adapters", name.replace(/^@/, "").replaceAll("/", "-"));
}

async function fingerprint(tree: ReadonlyMap<string, string>): Promise<string> {
  const hash = createHash("sha256");
  for (const [file, source] of [...tree].sort()) hash.update(file).update(await readFile(source));
  return hash.digest("hex").slice(0, 12);
}
