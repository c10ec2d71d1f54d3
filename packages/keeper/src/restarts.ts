// Each time that an agent was started again, for the person's report.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";
import { readIfThere, saveFile } from "@bridge-harness/system/files";
import { type Format, fromStored, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";

export interface Restart {
  readonly agent: { readonly id: string; readonly name: string };
  readonly team?: string;
  /** When it was started again. */
  readonly at: number;
  /** What had ended it: "it was ended by SIGKILL". */
  readonly why: string;
  /** How long it had been away. */
  readonly lostMs: number;
  /** False if it began a new conversation. */
  readonly isResumed: boolean;
}

const format: Format<Restart> = {
  schema: z.object({
    agent: z.object({ id: z.string(), name: z.string() }),
    team: z.optional(z.string()),
    at: z.number(),
    why: z.string(),
    lostMs: z.number(),
    isResumed: z.boolean(),
  }),
};

const keptMs = 30 * 24 * 60 * 60_000;

export async function noteRestart(env: NodeJS.ProcessEnv, restart: Restart): Promise<void> {
  await saveFile(join(folderOf(env), `${restart.at}-${randomUUID()}.json`), toStored(format, restart));
  for (const path of filesOf(env, (at) => at < restart.at - keptMs)) rmSync(path, { force: true });
}

/** Those of the last 30 days, oldest first. */
export function readRestarts(env: NodeJS.ProcessEnv, since = 0): Restart[] {
  return filesOf(env, (at) => at >= since).flatMap((path) => {
    const text = readIfThere(path);
    return text === undefined ? [] : fromStored(format, text, path);
  });
}

function filesOf(env: NodeJS.ProcessEnv, isWanted: (at: number) => boolean): string[] {
  const names = existsSync(folderOf(env)) ? readdirSync(folderOf(env)).sort() : [];
  return names
    .filter((name) => name.endsWith(".json") && isWanted(Number.parseInt(name, 10)))
    .map((name) => join(folderOf(env), name));
}

function folderOf(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "restarts");
}
