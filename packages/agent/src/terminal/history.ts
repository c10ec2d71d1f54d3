import pLimit from "p-limit";
import { readList, writeList } from "../config/kept.ts";
import type { Places } from "../config/places.ts";

/** The prompts typed in a project, oldest first. */
export interface History {
  readonly prompts: readonly string[];
  add(prompt: string): void;
}

const keptPrompts = 200;
const longestKeptPrompt = 10_000;

/** Each prompt is stored at once, since a terminal is often just closed. */
export async function openHistory(places: Places, onError: (error: unknown) => void): Promise<History> {
  const prompts = await readList(places, "history");
  const inOrder = pLimit(1);
  // It reads the file again, since another terminal may have added to it.
  const store = async (prompt: string) =>
    writeList(places, "history", [...(await readList(places, "history")), prompt].slice(-keptPrompts));
  return {
    prompts,
    add(prompt) {
      if (!prompt || prompt === prompts.at(-1)) return;
      prompts.push(prompt);
      if (prompt.length <= longestKeptPrompt) inOrder(store, prompt).catch(onError);
    },
  };
}
