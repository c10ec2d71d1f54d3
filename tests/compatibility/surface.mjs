// All that users can depend on, as lines of `SUBJECT: FACT`.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tools } from "@bridge-harness/kit";
import { createSandbox } from "@bridge-harness/testing";

export const snapshotFile = new URL("surface.txt", import.meta.url);
const root = fileURLToPath(new URL("../..", import.meta.url));

export async function currentSurface() {
  const packages = ["packages", "brokers", "adapters"]
    .flatMap((group) => readdirSync(join(root, group), { withFileTypes: true }).map((entry) => ({ group, entry })))
    .filter(({ entry }) => entry.isDirectory())
    .map(({ group, entry }) => join(root, group, entry.name))
    .map((folder) => ({ folder, ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) }))
    .filter((manifest) => !manifest.private);
  const facts = [...packages.flatMap(exportsOf), ...tools.flatMap(argumentsOf), ...(await commandsOf(packages))];
  return [...new Set(facts)].sort();
}

/** What was offered and is gone, and what is newly required of something that was there before. */
export function breakingChanges(before, after) {
  const subjectOf = (fact) => fact.split(": ")[0];
  const isDemand = (fact) => fact.includes(": requires ");
  const known = new Set(before.map(subjectOf));
  return [
    ...before.filter((fact) => !isDemand(fact) && !after.includes(fact)).map((fact) => `no longer: ${fact}`),
    ...after
      .filter((fact) => isDemand(fact) && known.has(subjectOf(fact)) && !before.includes(fact))
      .map((fact) => `newly: ${fact}`),
  ];
}

function exportsOf({ name, folder, exports = {}, bin = {} }) {
  const modules = Object.entries(exports).filter(([, files]) => files.types);
  return [
    ...Object.keys(bin).map((command) => `${name}: installs ${command}`),
    ...modules.flatMap(([subpath, files]) => {
      const subject = name + subpath.slice(1);
      return [
        ...namesIn(join(folder, files.types)).map((each) => `${subject}: declares ${each}`),
        ...namesIn(join(folder, files.default)).map((each) => `${subject}: exports ${each}`),
      ];
    }),
  ];
}

/** The bundler gathers a file's exports in one list. */
function namesIn(file) {
  const text = readFileSync(file, "utf8");
  if (/^export (?!\{)/m.test(text)) throw new Error(`${file} has an export outside its list, which would be missed.`);
  return [...text.matchAll(/^export \{([^}]*)\}/gm)].flatMap(([, list]) => list.match(/[\w$]+(?=\s*(?:,|$))/g) ?? []);
}

function argumentsOf({ name, inputSchema: { properties, required = [] } }) {
  const takes = Object.entries(properties).flatMap(([key, schema]) =>
    [schema.enum ?? schema.type ?? "anything"].flat().map((form) => `takes ${key} as ${form}`),
  );
  return ["exists", ...takes, ...required.map((key) => `requires ${key}`)].map((fact) => `tool ${name}: ${fact}`);
}

async function commandsOf(packages) {
  const sandbox = await createSandbox();
  const printer = new URL("print-commands.mjs", import.meta.url).href;
  const commands = [];
  try {
    for (const file of packages.flatMap(({ folder, bin = {} }) => Object.values(bin).map((to) => join(folder, to)))) {
      const { code, stderr } = await sandbox.run(["node", "--import", printer, file, "--help"]);
      if (code !== 0) throw new Error(`${file} --help failed: ${stderr}`);
      commands.push(...JSON.parse(stderr));
    }
  } finally {
    await sandbox.close();
  }
  return commands.flatMap(({ path, aliases, positionals, flags }) =>
    [
      "exists",
      ...aliases.map((alias) => `is also called ${alias}`),
      ...positionals.flatMap(({ required, variadic }, index) => [
        `takes argument ${index + 1}`,
        ...(variadic ? ["takes any number of arguments"] : []),
        ...(required ? [`requires argument ${index + 1}`] : []),
      ]),
      ...flags.flatMap(({ names, forms, required }) => [
        ...names.flatMap((flag) => forms.map((form) => `takes ${flag} ${form}`)),
        ...(required ? [`requires ${names.at(-1)}`] : []),
      ]),
    ].map((fact) => `${path}: ${fact}`),
  );
}
