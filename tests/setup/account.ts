import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { createSandbox } from "@bridge-harness/testing";
import { onTestFinished } from "vitest";

export const cliFolder = join(import.meta.dirname, "..", "..", "packages", "cli");
export const cli = [process.execPath, join(cliFolder, "dist", "main.js")];

/** A user with nothing set up, for one test. */
export async function newAccount() {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  return { ...box, bridge: (...args) => box.run([...cli, ...args]) };
}

/** Every folder, link and file that is the person's, with its mode and content. */
export function snapshot(box) {
  const entries = (folder) =>
    readdirSync(folder).flatMap((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path);
      if (path === box.bridgeHome) return [];
      if (stats.isDirectory()) return [[path, "folder"], ...entries(path)];
      return [[path, stats.isSymbolicLink() ? readlinkSync(path) : `${stats.mode} ${readFileSync(path, "utf8")}`]];
    });
  return Object.fromEntries([...entries(box.home), ...entries(box.cwd)]);
}
