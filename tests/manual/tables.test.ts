// `pnpm vitest run tests/manual/tables --update` writes these tables.
import { tools } from "@bridge-harness/kit";
import { test } from "vitest";
import { createProgram } from "../../packages/cli/src/program.ts";
import { loadSettings, settingsKeys } from "../../packages/connect/src/settings.ts";
import { limits } from "./limits.ts";
import { expectTables, inRepository, read } from "./pages.ts";

const code = (text: string) => `\`${text}\``;
const sentence = (text: string) => text[0].toUpperCase() + text.slice(1);

function commandsUnder(parent, path = []) {
  const shown = parent.createHelp().visibleCommands(parent);
  return shown
    .filter((command) => command.name() !== "help")
    .flatMap((command) => {
      const words = [...path, command.name()];
      if (command.commands.length > 0) return commandsUnder(command, words);
      const operands = command.registeredArguments.map((operand) => {
        const name = operand.name().toUpperCase();
        return operand.required ? name : `[${name}]`;
      });
      return [[code([...words, ...operands].join(" ")), sentence(command.description())]];
    });
}

test("the table of commands is the command's own help", async () => {
  await expectTables("docs/reference/commands.md", {
    "All commands": [["Command", "Does"], ...commandsUnder(createProgram())],
  });
});

test("the table of tools is what a model is offered", async () => {
  const rows = tools.map(({ name, description, inputSchema: { properties, required = [] } }) => [
    code(name),
    Object.keys(properties)
      .map((argument) => code(required.includes(argument) ? argument : `${argument}?`))
      .join(", "),
    description.split(/(?<=\.)\s/)[0],
  ]);
  await expectTables("docs/reference/tools.md", { "The tools": [["Tool", "Arguments", "Does"], ...rows] });
});

test("the table of settings has each key, with its default and the comment on its type", async () => {
  const env = { BRIDGE_HOME: inRepository(".cache/no-home") };
  const source = read("packages/core/src/limits.ts") + read("packages/connect/src/settings.ts");
  const { known } = settingsKeys(env);
  const keys = known.filter((key) => key !== "version" && !known.some((other) => other.startsWith(`${key}.`)));
  const rows = keys.map((key) => {
    const [name, section] = key.split(".").reverse();
    const type = section === "limits" ? "Limits" : `${section ? sentence(section) : ""}Settings`;
    const members = source.slice(source.indexOf(`interface ${type} {`)).split("\n}")[0];
    const [, comment] = new RegExp(`/\\*\\* (.*) \\*/\n +readonly ${name}\\b`).exec(members) ?? [];
    if (!comment) throw new Error(`${type}.${name} needs a comment of one line`);
    const value = key.split(".").reduce((values, part) => values?.[part], loadSettings(env));
    return [code(key), typeof value === "object" ? "" : (value?.toLocaleString("en") ?? ""), comment];
  });
  await expectTables("docs/reference/settings.md", {
    "The settings file": [["Setting", "Default", "Meaning"], ...rows],
    "Fixed limits": [["What", "At most"], ...limits],
  });
});
