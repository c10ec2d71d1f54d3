// Reaching the keeper, which is started if need be.
import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chooseBroker } from "@bridge-harness/connect/internal";
import { BridgeError, bridgeHome, hasCode, poll, within } from "@bridge-harness/system";
import { type Background, type Contact, reach } from "@bridge-harness/system/background";
import { checkOf, environmentOf, missingKeys, watchVariables } from "./environment.ts";
import { keeperFiles, logOf } from "./files.ts";
import { withLog } from "./log.ts";
import { type KeeperStatus, type Request, statusSchema } from "./protocol.ts";
import { isOlder, release } from "./release.ts";
import { readRows } from "./table.ts";
import { withTicket } from "./tickets.ts";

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
      ask(env, contact, request).then((said) => ({ said })),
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

/** Starts the keeper unless one runs, and replaces an older one. `onWay` is called once it is certain to come. */
export async function askKeeper(env: NodeJS.ProcessEnv, request: Request, onWay?: () => void): Promise<Answer> {
  await dismissKeeper(env, ({ version }) => isOlder(version, release));
  const look = async (): Promise<Answer | undefined> => {
    const answer = await askIfRunning(env, request);
    if (!answer && isFirstToStart(env)) await launchKeeper(env).then(onWay);
    return answer;
  };
  const answer = await poll(look, { withinMs: patienceMs });
  if (answer) return answer;
  throw failed(env, "did not start");
}

/** Has the keeper end. What it keeps runs on, and hands the next keeper its keys. */
export async function dismissKeeper(env: NodeJS.ProcessEnv, only: (keeper: Background) => boolean): Promise<void> {
  for (const contact of await reach(bridgeHome(env), (found) => found.name === keeperName && only(found))) {
    await within(patienceMs, ask(env, contact, { op: "leave" }));
    contact.close();
  }
}

/** Brings the keeper the keys that `env` has for its rows. Unless the person has `asked`, only those that a row had before. */
export function attendance(env: NodeJS.ProcessEnv, asked = false): Request {
  const rows = readRows(env).filter(
    (row) => missingKeys(row, env).length === 0 && (asked || checkOf(row, env) === row.check),
  );
  const supplies = Object.fromEntries(rows.map((row) => [row.name, environmentOf(row, env)]));
  return { op: "attend", watch: watchVariables(env), supplies, asked };
}

function ask(env: NodeJS.ProcessEnv, contact: Contact, request: Request): Promise<unknown> {
  return request.op === "status"
    ? contact.ask(request)
    : withTicket(env, (ticket) => contact.ask({ ...request, ticket }));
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
  const place = { env: watchVariables(env), cwd: bridgeHome(env) };
  await withLog(logOf(env, keeperName), (log) => launchDetached(node, [keeperScript], { ...place, log }));
}

function failed(env: NodeJS.ProcessEnv, what: string): BridgeError {
  return new BridgeError("KEEPER_FAILED", `the keeper ${what}. Its log is ${logOf(env, keeperName)}.`);
}
