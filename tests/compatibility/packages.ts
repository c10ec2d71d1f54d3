import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The packages that the checkout at `root` offers. Its own counts: that is what an install from the git URL gets. */
function packagesIn(root: string) {
  const read = (folder: string) => ({ folder, ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) });
  const published = ["packages", "brokers", "adapters"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)))
    .filter((folder) => existsSync(join(folder, "package.json")))
    .map(read)
    .filter((manifest) => !manifest.private);
  return [read(root), ...published];
}

/** What a program can import, such as `@bridge-harness/kit/hooks`, with the files that it gets. */
export function entryPointsIn(root: string): { name: string; types: string; code: string }[] {
  return packagesIn(root).flatMap(({ name, folder, exports = {} }) =>
    Object.keys(exports)
      .filter((subpath) => exports[subpath].types && subpath !== "./internal")
      .map((subpath) => ({
        name: name + subpath.slice(1),
        types: join(folder, exports[subpath].types),
        code: join(folder, exports[subpath].default),
      })),
  );
}

export function commandsIn(root: string): { name: string; installedBy: string; file: string }[] {
  return packagesIn(root).flatMap(({ name: installedBy, folder, bin = {} }) =>
    Object.keys(bin).map((name) => ({ name, installedBy, file: join(folder, bin[name]) })),
  );
}

/** Entry points that went on purpose, and the one that has their names. */
const moved = {
  "@bridge-harness/kit/install": "@bridge-harness/install",
  "@bridge-harness/kit/headless": "@bridge-harness/headless",
  "@bridge-harness/kit/spawn": "@bridge-harness/teams",
};

/** The entry points of a release that its manual leads to, each under today's name. */
export function promisedEntryPoints(root: string): ReturnType<typeof entryPointsIn> {
  const undocumented = /^@bridge-harness\/(system|share|connect\/http)\b/;
  return entryPointsIn(root)
    .filter(({ name }) => !undocumented.test(name))
    .map((entry) => ({ ...entry, name: moved[entry.name] ?? entry.name }));
}

/** Names that a release's manual shows, and that went on purpose. A changeset gives the upgrade step for each. */
const withdrawn = ["spawnVariables"];
/** Names that the manual shows only as another entry point's. */
const shownElsewhere = { "@bridge-harness/connect": ["notifyVariables"] };

/** Whether the manual of the checkout at `root`, its examples or its template show a name as code. */
export function documentedIn(root: string): (name: string, entryPoint?: string) => boolean {
  const inside = (folder: string) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => join(root, folder, name));
  const pages = [
    ...packagesIn(root).map(({ folder }) => join(folder, "README.md")),
    join(root, "CONTRIBUTING.md"),
    ...inside("docs").filter((file) => file.endsWith(".md")),
  ].flatMap((file) => readFileSync(file, "utf8").match(/```.*?```|`[^`\n]+`/gs) ?? []);
  const programs = [
    ...inside("templates").filter((file) => /\.(ts|mjs)$/.test(file)),
    ...readdirSync(join(root, "examples")).flatMap((name) =>
      name.endsWith(".mjs") ? join(root, "examples", name) : [],
    ),
  ].map((file) => readFileSync(file, "utf8"));
  const shown = new Set([...pages, ...programs].join("\n").match(/\w+/g));
  return (name, entryPoint) => shown.has(name) && ![...withdrawn, ...(shownElsewhere[entryPoint] ?? [])].includes(name);
}
