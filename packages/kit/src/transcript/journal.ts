// An agent's latest steps, in one form for every host. They are in a file of its person's, and never on the broker.
import { appendFile, mkdir, rename, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { withoutSecrets } from "@bridge-harness/core/guards";
import * as z from "zod/mini";
import type { Step } from "./facts.ts";

/** A step as `peek` gives it. */
export interface Entry {
  /** In milliseconds since 1970. */
  readonly at: number;
  readonly type: "prompt" | "mail" | "words" | "tool";
  /** The sender of mail, or the tool. */
  readonly name?: string;
  /** Of a tool call, its input. The middle of a long text is left out. */
  readonly text: string;
}

export const entrySchema: z.ZodMiniType<Entry> = z.object({
  at: z.number(),
  type: z.enum(["prompt", "mail", "words", "tool"]),
  name: z.optional(z.string()),
  text: z.string(),
});

/** Of the journal, and of the one before it. */
const mostBytes = 1024 * 1024;
const mostCharacters = 4000;
/** More than a batch of mail. */
const searchedCharacters = 200_000;
/** Some hosts escape the angle brackets of what a hook adds. */
const framedMessage = /(?:<|&lt;)([a-z]+-\w{12}) from="([^"\n]*)"[^\n]*\n(.*?)\n(?:<|&lt;)\/\1/gs;

export function earlierOf(journal: string): string {
  return `${journal}.old`;
}

/** Unless it `isWhole`, it may end with a line that a killed process left half written. */
export async function addToJournal(file: string, entries: readonly Entry[], isWhole: boolean): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const lines = entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
  await appendFile(file, isWhole ? lines : `\n${lines}`, { mode: 0o600 });
  if ((await stat(file)).size > mostBytes) await rename(file, earlierOf(file));
}

/** Mail is taken out of its frame, which says the same each time. No entry holds a key from the environment. */
export function entriesOf(step: Step, env: NodeJS.ProcessEnv): Entry[] {
  const { at, type } = step;
  const shown = (text: string): string => shortened(withoutSecrets(text.trim(), env));
  if (type === "tool") {
    const { name, input = {} } = step;
    return [{ at, type, name, text: shown(typeof input === "string" ? input : JSON.stringify(input)) }];
  }
  const mail = type === "prompt" ? [...step.text.slice(0, searchedCharacters).matchAll(framedMessage)] : [];
  if (mail.length > 0) return mail.map(([, , name, text = ""]) => ({ at, type: "mail", name, text: shown(text) }));
  return step.text.trim() ? [{ at, type, text: shown(step.text) }] : [];
}

function shortened(text: string): string {
  const half = mostCharacters / 2;
  return text.length > mostCharacters ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
}
