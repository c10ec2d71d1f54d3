import { createHash } from "node:crypto";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";

const keptMs = 30 * 24 * 60 * 60 * 1000;

function folderOf(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "transcripts");
}

/** An agent's latest steps. */
export function journalFile(env: NodeJS.ProcessEnv, agent: string): string {
  return join(folderOf(env), `${safe(agent)}.jsonl`);
}

export function bookmarkFile(env: NodeJS.ProcessEnv, conversation: string): string {
  return join(folderOf(env), `${safe(conversation)}.bookmark.json`);
}

/** Removes the journals and bookmarks that nothing has been added to for 30 days. */
export async function removeOld(env: NodeJS.ProcessEnv): Promise<void> {
  for (const name of await readdir(folderOf(env))) {
    const file = join(folderOf(env), name);
    if (Date.now() - (await stat(file)).mtimeMs > keptMs) await rm(file, { force: true });
  }
}

/** An id may be long, and hold any character. */
function safe(id: string): string {
  return createHash("sha256").update(id).digest("hex").slice(0, 24);
}
