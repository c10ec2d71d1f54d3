import { Argument, type Command } from "commander";
import { scripts } from "../completion/scripts.ts";
import { suggest } from "../completion/suggest.ts";
import { print } from "../output.ts";

export function addCompletionCommands(program: Command): void {
  program
    .command("completion")
    .description("print the script that completes these commands in your shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(scripts)))
    .action((shell: keyof typeof scripts) => print(scripts[shell]));

  // People save those scripts, so what this takes and prints must not change.
  program
    .command("__complete", { hidden: true })
    .argument("<words...>")
    .action(async (words: string[]) => {
      const suggestions = await suggest(program, words.slice(0, -1), words.at(-1) ?? "");
      for (const { word, description = "" } of suggestions) process.stdout.write(`${word}\t${description}\n`);
    });
}
