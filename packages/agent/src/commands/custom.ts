import { BridgeError } from "@bridge-harness/core";
import { scriptsIn } from "../config/trust.ts";
import type { Prompt } from "../session/prompt.ts";
import type { Setup } from "../setup/setup.ts";
import type { Command } from "./command.ts";

/** It needs no terminal, so it also works under `-p`. */
export interface CustomCommand extends Command {
  run(args: string): Promise<string | Prompt>;
}

/** Undefined for ordinary text, such as a prompt that starts with `/etc/hosts`. */
export function parseInvocation(text: string): { name: string; args: string } | undefined {
  const [, name, args = ""] = /^\/([\p{L}\d_:.-]+)(?:\s+(.*))?$/su.exec(text.trim()) ?? [];
  return name === undefined ? undefined : { name: name.toLowerCase(), args };
}

/** The Markdown commands, the skills and the plugins' commands. */
export function customCommands({ commands, plugins, untrusted, barsScripts }: Setup): CustomCommand[] {
  const written = [...commands]
    .filter(([, { hiddenFromPerson }]) => !hiddenFromPerson)
    .map(
      ([name, definition]): CustomCommand => ({
        name,
        hint: definition.argumentHint,
        description: definition.description,
        async run(args) {
          if (barsScripts && scriptsIn(definition).length > 0) {
            throw new BridgeError("NOT_ALLOWED", `/${name} runs a script, which ${barsScripts} forbids.`);
          }
          const trusted = !definition.project || untrusted.length === 0;
          return { text: `/${name} ${args}`.trim(), command: { definition, args, trusted } };
        },
      }),
    );
  const coded = plugins
    .flatMap((plugin) => plugin.commands)
    .map(
      ({ name, description, run }): CustomCommand => ({
        name: name.toLowerCase(),
        description,
        run: (args) => run(args).then((result) => (typeof result === "string" ? result : { text: result.prompt })),
      }),
    );
  return [...written, ...coded];
}
