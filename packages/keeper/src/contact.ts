// Reaching the keeper, which is started if need be.
import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chooseBroker } from "@bridge-harness/connect/internal";
import { BridgeError, bridgeHome, hasCode, poll, within } from "@bridge-harness/system";
import { type Contact, reach } from "@bridge-harness/system/background";
import { environmentOf, missingKeys, openVariables, type Variables } from "./environment.ts";
import { keeperFiles, logOf } from "./files.ts";
import { withLog } from "./log.ts";
import { type KeeperStatus, type Request, statusSchema } from "./protocol.ts";
import { readRows } from "./table.ts";

export const keeperName = "keeper";
export const keeperScript: string = fileURLToPath(new URL("keeper.js", import.meta.url));

const patienceMs = 45_000;
/** A start that has not led to a keeper in this time is made again. */
const startTakesMs = 10_000;

export interface Answer {
  readonly status: KeeperStatus;
  /** Still open: the caller closes it. */
  readonly contact: Contact;
}

/** Undefined if no keeper runs, or it ended before it answered. */
export async function askIfRunning(env: NodeJS.ProcessEnv, request: Request): Promise<Answer | undefined> {
  const [contact] = await reach(bridgeHome(env), ({ name }) => name === keeperName);
  if (!contact) return undefined;
  try {
    const answer = await within(
      patienceMs,
      contact.ask(request).then((said) => ({ said })),
    );
    if (!answer) throw failed(env, `(pid ${contact.process.pid}) does not answer. Run \`bridge-harness keeper stop\``);
    if (answer.said) return { status: statusSchema.parse(answer.said), contact };
  } catch (error) {
    contact.close();
    throw error;
  }
  contact.close();
  return undefined;
}

/** Starts the keeper unless one runs. */
export async function askKeeper(env: NodeJS.ProcessEnv, request: Request, signal?: AbortSignal): Promise<Answer> {
  const look = async (): Promise<Answer | undefined> => {
    const answer = await askIfRunning(env, request);
    if (!answer && !signal?.aborted && isFirstToStart(env)) await launchKeeper(env);
    return answer;
  };
  const answer = await poll(look, { withinMs: patienceMs, signal });
  if (answer) return answer;
  throw failed(env, "did not start");
}

/** The environment of each row whose keys are in `env`, by name. */
export function suppliesFrom(env: NodeJS.ProcessEnv): Record<string, Variables> {
  const rows = readRows(env).filter((row) => missingKeys(row, env).length === 0);
  return Object.fromEntries(rows.map((row) => [row.name, environmentOf(row, env)]));
}

/** Of a team that starts at once, only one launches it. Two would do no harm: the lock lets one stay. */
function isFirstToStart(env: NodeJS.ProcessEnv): boolean {
  const { folder, starting } = keeperFiles(env);
  const since = statSync(starting, { throwIfNoEntry: false })?.mtimeMs;
  if (since !== undefined && Math.abs(Date.now() - since) > startTakesMs) rmSync(starting, { force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(starting, "", { flag: "wx" });
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

async function launchKeeper(env: NodeJS.ProcessEnv): Promise<void> {
  const { launchDetached } = await import("@bridge-harness/system/processes");
  const node = chooseBroker(env).env.BRIDGE_NODE ?? (process.versions.bun ? "node" : process.execPath);
  const place = { env: openVariables(env), cwd: bridgeHome(env) };
  await withLog(logOf(env, keeperName), (log) => launchDetached(node, [keeperScript], { ...place, log }));
}

function failed(env: NodeJS.ProcessEnv, what: string): BridgeError {
  return new BridgeError("KEEPER_FAILED", `the keeper ${what}. Its log is ${logOf(env, keeperName)}.`);
}
