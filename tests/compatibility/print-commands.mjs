// Loaded before a built command, to print its subcommands and flags as JSON on standard error when it exits.
// Help does not say which flags are required, and commander is bundled, so its root is caught as it adds a listener.
import { EventEmitter } from "node:events";

const { on } = EventEmitter.prototype;
let root;

EventEmitter.prototype.on = function (...args) {
  if (Array.isArray(this.commands)) root ??= this;
  return on.apply(this, args);
};

function describe(command, above) {
  const help = command.createHelp();
  const path = [...above, command.name()];
  const own = {
    path: path.join(" "),
    aliases: command.aliases(),
    positionals: command.registeredArguments.map(({ required, variadic }) => ({ required, variadic })),
    flags: help.visibleOptions(command).map(({ short, long, required, optional, mandatory, defaultValue }) => ({
      names: [short, long].filter(Boolean),
      forms: [!required && "alone", (required || optional) && "with a value"].filter(Boolean),
      required: mandatory && defaultValue === undefined,
    })),
  };
  const below = help.visibleCommands(command).filter((each) => command.commands.includes(each));
  return [own, ...below.flatMap((each) => describe(each, path))];
}

process.on("exit", () => console.error(JSON.stringify(root ? describe(root, []) : [])));
