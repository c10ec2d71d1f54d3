import type { Argument, Command, Option } from "commander";

export interface Suggestion {
  readonly word: string;
  readonly description?: string;
}

/** Where a command line has got to. */
interface Place {
  command: Command;
  /** How many of the command's arguments have been given. */
  given: number;
  /** The flag whose value comes next. */
  flag?: Option;
}

/** What can follow `before` and starts with `typed`. It reads only the commands' definitions, and starts no broker. */
export async function suggest(program: Command, before: readonly string[], typed: string): Promise<Suggestion[]> {
  const candidates = await candidatesAt(placeAfter(program, before), typed);
  return candidates.filter(({ word }) => word.startsWith(typed));
}

function placeAfter(program: Command, words: readonly string[]): Place {
  const place: Place = { command: program, given: 0 };
  // Bash makes a word of the "=" in `--flag=value`.
  for (const word of words.filter((each) => each !== "=")) {
    const { command, flag } = place;
    const subcommand = command.commands.find((each) => each.name() === word);
    if (flag) place.flag = undefined;
    else if (subcommand) place.command = subcommand;
    else if (!/^-./.test(word)) place.given++;
    else place.flag = command.options.find(({ long, short, required }) => required && [long, short].includes(word));
  }
  return place;
}

async function candidatesAt({ command, given, flag }: Place, typed: string): Promise<Suggestion[]> {
  const help = command.createHelp();
  if (flag) return valuesOf(flag);
  if (typed.startsWith("-")) {
    return help.visibleOptions(command).flatMap(({ long, description }) => (long ? { word: long, description } : []));
  }
  const { registeredArguments } = command;
  const argument = registeredArguments[given] ?? registeredArguments.find(({ variadic }) => variadic);
  if (argument) return valuesOf(argument);
  const subcommands = given === 0 ? help.visibleCommands(command) : [];
  return subcommands.map((each) => ({ word: each.name(), description: each.description() }));
}

async function valuesOf(parameter: Argument | Option): Promise<Suggestion[]> {
  if (!/^hosts?$/.test(parameter.name())) return (parameter.argChoices ?? []).map((word) => ({ word }));
  const { builtInAdapters } = await import("../hosts.ts");
  return (await builtInAdapters()).map(({ name, title }) => ({ word: name, description: title }));
}
