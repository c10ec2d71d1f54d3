// What a build offers when it runs, as lines of `SUBJECT: FACT`.
import { createSandbox } from "@bridge-harness/testing";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { commandsIn, documentedIn, promisedEntryPoints } from "./packages.ts";
import { checkout } from "./releases.mjs";

/** The facts about the build at `root`, and the answer of its MCP server to `tools/list`. */
export async function surfaceOf(root) {
  const box = await createSandbox();
  try {
    const toolList = await listTools(box, root);
    const facts = [
      ...commandsIn(root).map(({ name, installedBy }) => `${installedBy}: installs ${name}`),
      ...(await exportsOf(box, root)),
      ...toolList.tools.flatMap(argumentsOf),
      ...(await commandsOf(box, root)),
    ];
    return { facts: [...new Set(facts)], toolList };
  } finally {
    await box.close();
  }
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

async function exportsOf(box, root) {
  const printExports = `
    for (const { name, code } of JSON.parse(process.argv[1]))
      for (const key of Object.keys(await import(code))) console.log(name + ": exports " + key);`;
  const entryPoints = JSON.stringify(promisedEntryPoints(root));
  const { code, stdout, stderr } = await box.run(["node", "--input-type=module", "--eval", printExports, entryPoints]);
  if (code !== 0) throw new Error(`An entry point of ${root} cannot be imported: ${stderr}`);
  const isDocumented = documentedIn(root);
  return stdout
    .trim()
    .split("\n")
    .filter((fact) => root === checkout || isDocumented(...fact.split(": exports ").reverse()));
}

async function listTools(box, root) {
  const { file } = commandsIn(root).find(({ name }) => name === "bridge-harness-mcp");
  const client = new Client({ name: "test", version: "0" });
  box.defer(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [file], env: box.env, cwd: box.cwd }),
  );
  return client.listTools();
}

function argumentsOf({ name, inputSchema: { properties = {}, required = [] } }) {
  const takes = Object.entries(properties).flatMap(([key, schema]) =>
    formsOf(schema).map((form) => `takes ${key} as ${form}`),
  );
  return ["exists", ...takes, ...required.map((key) => `requires ${key}`)].map((fact) => `tool ${name}: ${fact}`);
}

/** Each alternative is a form of its own, so that one more of them is an addition. */
function formsOf({ anyOf, oneOf, enum: values, type = "anything", items }) {
  if (anyOf ?? oneOf) return (anyOf ?? oneOf).flatMap(formsOf);
  if (values) return values;
  return [type].flat().flatMap((form) => (form === "array" ? formsOf(items ?? {}).map((item) => `${item}[]`) : form));
}

async function commandsOf(box, root) {
  const printer = new URL("print-commands.mjs", import.meta.url).href;
  const commands = [];
  for (const file of new Set(commandsIn(root).map((command) => command.file))) {
    const { code, stderr } = await box.run(["node", "--import", printer, file, "--help"]);
    if (code !== 0) throw new Error(`${file} --help failed: ${stderr}`);
    commands.push(...JSON.parse(stderr));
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
