import type { Ask } from "../events.ts";
import type { Assistant } from "../session/assistant.ts";
import type { Prompt } from "../session/prompt.ts";

export interface CommandContext {
  readonly assistant: Assistant;
  readonly signal: AbortSignal;
  readonly ask: Ask;
  readonly commands: readonly Command[];
  exit(): void;
}

/** Text or a diff to show, or a prompt that starts a turn. */
export type Outcome = string | { readonly diff: string } | Prompt;

/** What the person types as `/name args`. */
export interface Command {
  readonly name: string;
  /** What its arguments are. */
  readonly hint?: string;
  readonly description: string;
  /** It does not wait for a running turn. */
  readonly atOnce?: boolean;
  run(args: string, context: CommandContext): Outcome | Promise<Outcome>;
}

/** Names, with their explanations lined up beside them. */
export function listing(rows: readonly (readonly [string, string])[]): string {
  const width = Math.min(32, Math.max(...rows.map(([name]) => name.length)));
  return rows.map(([name, text]) => `${name.padEnd(width)}  ${text.replace(/\s+/g, " ")}`).join("\n");
}
