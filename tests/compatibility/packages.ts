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

/** What a program can import, such as `@bridge-harness/kit/install`, with the files that it gets. */
export function entryPointsIn(root: string): { name: string; types: string; code: string }[] {
  return packagesIn(root).flatMap(({ name, folder, exports = {} }) =>
    Object.keys(exports)
      .filter((subpath) => exports[subpath].types)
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
