import type { Setup } from "../setup/setup.ts";
import { type Command, listing } from "./command.ts";
import { customCommands } from "./custom.ts";
import { projectCommands } from "./project.ts";
import { reportCommands } from "./reports.ts";
import { sessionCommands } from "./sessions.ts";
import { settingCommands } from "./settings.ts";

const keys = listing([
  ["Enter", "Send. During a turn, the prompt waits for its end"],
  ["Ctrl-J, Alt-Enter, \\ Enter", "A new line"],
  ["Up, Down", "Earlier prompts"],
  ["Tab, Shift-Tab", "Complete a command; change the mode"],
  ["Esc", "Stop the turn"],
  ["Ctrl-C", "Stop the turn, clear the prompt, or leave"],
]);

const builtIn: readonly Command[] = [
  {
    name: "help",
    description: "List the commands and keys",
    atOnce: true,
    run: (_, { commands }) => `${describeCommands(commands)}\n\n${keys}`,
  },
  ...sessionCommands,
  ...settingCommands,
  ...projectCommands,
  ...reportCommands,
  {
    name: "exit",
    description: "Leave",
    atOnce: true,
    run(_, { exit }) {
      exit();
      return "";
    },
  },
];

/** A project's command cannot take the place of a built-in one, such as `/trust`. */
export function commandsOf(setup: Setup): Command[] {
  return [...builtIn, ...customCommands(setup).filter(({ name }) => !builtIn.some((own) => own.name === name))];
}

export function describeCommands(commands: readonly Command[]): string {
  return listing(commands.map(({ name, hint = "", description }) => [`/${name} ${hint}`, description.slice(0, 100)]));
}
