import { appendFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { saveFile } from "@bridge-harness/system/files";
import * as z from "zod/mini";
import { readJson, readText } from "./files.ts";
import type { Places } from "./places.ts";

/** What is kept about a project: the grants that were trusted, the rules that were always allowed, typed prompts. */
type List = "trusted" | "allowed" | "history";

const list = z.object({ items: z.optional(z.array(z.string())) });

export function listFile({ state }: Places, name: List): string {
  return join(state, `${name}.json`);
}

export async function readList(places: Places, name: List): Promise<string[]> {
  return (await readJson(listFile(places, name), list)).items ?? [];
}

export function writeList(places: Places, name: List, items: readonly string[]): Promise<void> {
  return saveFile(listFile(places, name), `${JSON.stringify({ project: places.root, items }, null, 2)}\n`);
}

export function memoryFile({ state }: Places): string {
  return join(state, "MEMORY.md");
}

export async function readMemory(places: Places): Promise<string> {
  return (await readText(memoryFile(places)))?.trim() ?? "";
}

export async function remember(places: Places, note: string): Promise<void> {
  const file = memoryFile(places);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await appendFile(file, `- ${note.trim().replaceAll("\n", "\n  ")}\n`, { mode: 0o600 });
}
