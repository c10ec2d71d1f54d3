import type { ModelRequest, Quota } from "@bridge-harness/usage";

/** Something that `peek` shows. One that comes again under its `id` is shown once. */
export type Step = { readonly at: number; readonly id?: string } & (
  | { readonly type: "prompt" | "words"; readonly text: string }
  | { readonly type: "tool"; readonly name: string; readonly input: unknown }
);

/** What a host tells of its work. `at` is in milliseconds since 1970. */
export type Fact =
  | Step
  | ({ readonly type: "request" } & ModelRequest)
  | { readonly type: "quota"; readonly at: number; readonly quota: readonly Quota[] };

/** A conversation that its host writes down as JSON lines. Its files need not exist yet. */
export interface Transcript {
  /** The same when the conversation is resumed. */
  readonly id: string;
  /** Of a conversation that was never followed before, what is older than this is left out. Default: now. */
  readonly since?: number;
  file(): string | undefined;
  /** The files of its subagents. Their requests are counted, and their steps are not shown. */
  subagents?(): readonly string[];
  /** What one parsed line says. A line of an unknown kind says nothing. */
  read(line: unknown, file: string): readonly Fact[];
}

/** Of a subagent, only these are recorded. */
export function isCounted(fact: Fact): boolean {
  return !isStep(fact);
}

export function isStep(fact: Fact): fact is Step {
  return fact.type !== "request" && fact.type !== "quota";
}
