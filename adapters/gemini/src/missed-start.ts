import { readFile, stat } from "node:fs/promises";
import { hasCode } from "@bridge-harness/system";
import { type HookEvent, parseHookEvent } from "./hook-events.ts";
import { startFile } from "./meeting-place.ts";

/** The `SessionStart` that came before this server did. An old one may be from an earlier process with our parent's pid. */
export async function missedStart(): Promise<{ event: HookEvent; ageMs: number } | undefined> {
  const start = startFile();
  try {
    return { event: parseHookEvent(await readFile(start, "utf8")), ageMs: Date.now() - (await stat(start)).mtimeMs };
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}
