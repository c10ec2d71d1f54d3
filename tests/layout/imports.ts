import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

/** A package may import only from the layers before its own. */
const layers = [
  ["packages/system"],
  ["packages/core"],
  ["brokers/", "packages/tasks", "packages/terminal", "packages/shell"],
  ["packages/usage"],
  ["packages/connect"],
  ["packages/notify"],
  ["packages/keeper"],
  ["packages/headless", "packages/landing"],
  ["packages/install"],
  ["packages/teams", "packages/share"],
  ["packages/kit"],
  ["packages/mcp", "packages/skills"],
  ["adapters/", "packages/dashboard", "packages/gateway", "packages/workers"],
  ["packages/agent", "packages/review"],
  ["packages/cli"],
];
const testing = "packages/testing";

const layerOf = (folder) =>
  layers.findIndex((layer) =>
    layer.some((entry) => (entry.endsWith("/") ? folder.startsWith(entry) : folder === entry)),
  );

function objection(from, to) {
  if (to === testing) return "only tests use the testing package";
  if (from === testing) return layerOf(to) > layerOf("packages/mcp") ? "the suites know no host" : undefined;
  if (layerOf(to) >= layerOf(from)) return "imports run one way";
  if (from.startsWith("adapters/") && to.startsWith("brokers/")) return "an adapter knows no broker";
  return undefined;
}

export const importPattern =
  /(?:^(?:import|export)(\s+type\b)?(?:[\w\s{},*$]*?\bfrom)?\s*|\b(import\(\s*))["']([^"']+)["']/gm;

export function packagesIn(root) {
  return ["packages", "brokers", "adapters"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => `${group}/${name}`))
    .filter((folder) => existsSync(join(root, folder, "package.json")))
    .map((folder) => ({ folder, ...JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8")) }));
}

export function sourcesOf(root, folder) {
  return ["src", "page"]
    .filter((part) => existsSync(join(root, folder, part)))
    .flatMap((part) =>
      readdirSync(join(root, folder, part), { recursive: true }).map((name) => join(folder, part, name)),
    )
    .filter((file) => /\.[jt]sx?$/.test(file));
}

/** Every import and dependency under `root` that runs against the layout, a line each. */
export function layoutViolations(root) {
  const packages = packagesIn(root);
  const folderOf = (specifier) => packages.find(({ name }) => `${specifier}/`.startsWith(`${name}/`))?.folder;
  const violations = [];

  for (const { folder, dependencies = {}, optionalDependencies = {} } of packages) {
    if (folder !== testing && layerOf(folder) < 0) violations.push(`${folder} has no place in the layout`);
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      const reason = folderOf(name) && objection(folder, folderOf(name));
      if (reason) violations.push(`${folder}/package.json depends on ${name}: ${reason}`);
    }

    for (const file of sourcesOf(root, folder)) {
      for (const [, typeOnly, lazy, specifier] of readFileSync(join(root, file), "utf8").matchAll(importPattern)) {
        const target = folderOf(specifier);
        const refuse = (reason) => violations.push(`${file} imports ${specifier}: ${reason}`);
        if (specifier.startsWith(".")) {
          if (relative(folder, join(dirname(file), specifier)).split(sep)[0] === "..") refuse("it leaves the package");
        }
        if (!target || target === folder) continue;
        if (objection(folder, target)) {
          refuse(objection(folder, target));
        } else if (folder === "packages/connect" && target.startsWith("brokers/") && !typeOnly && !lazy) {
          refuse("brokers load lazily");
        } else if (
          file.startsWith(`${testing}/src/broker/`) &&
          !["packages/core", "packages/system"].includes(target)
        ) {
          refuse("the broker suite needs only the core");
        }
      }
    }
  }
  return violations;
}
