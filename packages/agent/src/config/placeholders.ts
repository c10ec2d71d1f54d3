import { dirname } from "node:path";
import { parseArgsStringToArgv } from "string-argv";
import type { Definition } from "./definitions.ts";

export interface Filler {
  /** Fills in a part of the body. What it puts in is not looked at again. */
  fill(text: string): string;
  /** The arguments, if the body has no place for them. */
  readonly rest: string;
}

const placeholder = /\$ARGUMENTS\[(\d+)\]|\$(\d)(?![\d.,]?\d)|\$([A-Za-z_]\w*)|\$\{(CLAUDE_\w+)\}/g;

/** For a command or a skill that is given `args`. `variables` are those such as `CLAUDE_PROJECT_DIR`. */
export function fillerOf(
  { body, file, argumentNames }: Definition,
  args: string,
  variables: Readonly<Record<string, string | undefined>>,
): Filler {
  const words = parseArgsStringToArgv(args);
  // Some commands count their words from `$0` and some from `$1`. One that never says `$0` is of the second kind.
  const first = /\$0(?![\d.,]?\d)/.test(body) ? 0 : 1;
  function argument(index?: string, position?: string, name = ""): string | undefined {
    if (index ?? position) return words[index ? Number(index) : Number(position) - first] ?? "";
    if (name === "ARGUMENTS") return args;
    return argumentNames.includes(name) ? (words[argumentNames.indexOf(name)] ?? "") : undefined;
  }
  const variable = (name = "") => (name === "CLAUDE_SKILL_DIR" ? dirname(file) : variables[name]);
  const hasPlace = [...body.matchAll(placeholder)].some(([, i, at, name]) => argument(i, at, name) !== undefined);
  return {
    fill: (text) =>
      text.replace(
        placeholder,
        (whole, index?: string, position?: string, name?: string, braced?: string) =>
          argument(index, position, name) ?? variable(braced) ?? whole,
      ),
    rest: args && !hasPlace ? `\n\nARGUMENTS: ${args}` : "",
  };
}
