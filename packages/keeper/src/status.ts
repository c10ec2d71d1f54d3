// The keeper as a person sees and steers it.
import { BridgeError, bridgeHome } from "@bridge-harness/system";
import { stopBackground } from "@bridge-harness/system/background";
import { askIfRunning, askKeeper, attendance, keeperName } from "./contact.ts";
import { rowNames } from "./files.ts";
import type { KeeperStatus, KeptStatus } from "./protocol.ts";
import { readRow, readRows } from "./table.ts";

/** It starts nothing. With no keeper running there is no `pid`, and the table's rows are `stopped`. */
export async function keeperStatus(
  env: NodeJS.ProcessEnv,
): Promise<Partial<KeeperStatus> & Pick<KeeperStatus, "processes">> {
  const answer = await askIfRunning(env, { op: "status" });
  answer?.contact.close();
  if (answer) return answer.status;
  const rows = readRows(env).map(({ name, title }): KeptStatus => ({ name, title, state: "stopped", missingKeys: [] }));
  return { processes: [...rows, ...unreadableRows(env)] };
}

/**
 * Resolves once it has started what it can, and raised a need for the rest. If the person has `asked`, the keys in
 * `env` take the place of those that it had.
 */
export async function startKeeper(
  env: NodeJS.ProcessEnv,
  { asked = false }: { readonly asked?: boolean } = {},
): Promise<KeeperStatus> {
  const { status, contact } = await askKeeper(env, attendance(env, asked));
  contact.close();
  return status;
}

/** Stops it and all that it keeps, which stays in the table. Resolves with their titles. */
export async function stopKeeper(env: NodeJS.ProcessEnv): Promise<string[]> {
  const stopped = await stopBackground(bridgeHome(env), ({ name }) => name !== undefined);
  return stopped
    .sort((a, b) => Number(a.name === keeperName) - Number(b.name === keeperName))
    .map(({ title }) => title);
}

export function unreadableRows(env: NodeJS.ProcessEnv, only: (name: string) => boolean = () => true): KeptStatus[] {
  return rowNames(env)
    .filter(only)
    .flatMap((name) => {
      const error = readRow(env, name);
      if (!(error instanceof BridgeError)) return [];
      const remedy = "Then run `bridge-harness keeper stop` and `bridge-harness keeper start`.";
      return { name, title: `the process ${name}`, state: "failing", missingKeys: [], problem: error.detail, remedy };
    });
}
