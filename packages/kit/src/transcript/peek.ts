import { existsSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { journalFile } from "./folder.ts";
import { type Entry, earlierOf, entrySchema } from "./journal.ts";
import { linesFrom, linesFromEnd } from "./json-lines.ts";

export interface PeekOptions {
  /** How many of the latest. Default 20. */
  readonly limit?: number;
  /** Goes on with each new one, until this aborts. */
  readonly follow?: AbortSignal;
}

const lookMs = 200;

/** False for an agent on another machine, and for one whose host tells nothing of its work. */
export function hasJournal(env: NodeJS.ProcessEnv, agent: string): boolean {
  const file = journalFile(env, agent);
  return existsSync(file) || existsSync(earlierOf(file));
}

/**
 * The latest prompts, mail, words and tool calls of the agent with this id, oldest first. It reads a file in this
 * home, so the agent is not disturbed, and one on another machine has none. Show them to the person only.
 */
export async function* peek(env: NodeJS.ProcessEnv, agent: string, options: PeekOptions = {}): AsyncGenerator<Entry> {
  const { limit = 20, follow } = options;
  const file = journalFile(env, agent);
  const earlier = earlierOf(file);
  let earlierVersion = versionOf(earlier);
  let offset = 0;
  const latest: Entry[] = [];
  for (const each of [file, earlier]) {
    for await (const { value, end } of linesFromEnd(each)) {
      if (each === file) offset ||= end;
      if (latest.length >= limit) break;
      latest.push(...entryIn(value));
    }
  }
  // A host may tell of some words only after the tool call that followed them.
  yield* latest.reverse().sort((a, b) => a.at - b.at);

  while (follow && !follow.aborted) {
    await Promise.allSettled([sleep(lookMs, undefined, { signal: follow })]);
    const version = versionOf(earlier);
    // The journal has become the earlier one, and a new one begins.
    const hasMoved = version !== undefined && version !== earlierVersion;
    for await (const { value, end } of linesFrom(hasMoved ? earlier : file, offset)) {
      offset = end;
      yield* entryIn(value);
    }
    if (hasMoved) [earlierVersion, offset] = [version, 0];
  }
}

function entryIn(line: unknown): Entry[] {
  const { data } = entrySchema.safeParse(line);
  return data ? [data] : [];
}

function versionOf(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs;
}
