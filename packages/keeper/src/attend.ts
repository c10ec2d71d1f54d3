// Every agent loads this file, and the rest of the package only if its home has use for a keeper.
import { setTimeout as sleep } from "node:timers/promises";
import type { Bridge } from "@bridge-harness/core";
import { targetsOf } from "@bridge-harness/notify/targets";
import { Backoff } from "@bridge-harness/system";
import { rowNames } from "./files.ts";

const lookEveryMs = 5000;
const launchPatienceMs = 1000;

/** Whether this home has something to keep running, or somebody to notify. */
export function wantsKeeper(env: NodeJS.ProcessEnv): boolean {
  return rowNames(env).length > 0 || targetsOf(env).length > 0;
}

/**
 * Sees to it that a keeper runs whenever one is wanted, for as long as this agent does. It resolves once one is on its
 * way, and never rejects: no mail depends on the keeper, this tries again, and `status` names a fault.
 */
export function attend(agent: Bridge, env: NodeJS.ProcessEnv, holdsWork: () => boolean = () => false): Promise<void> {
  const isWanted = (): boolean => !agent.isClosed && (holdsWork() || wantsKeeper(env));
  return new Promise((onWay) => void keepAttending(agent, () => stayWithKeeper(env, isWanted, onWay).finally(onWay)));
}

async function keepAttending(agent: Bridge, stay: () => Promise<void>): Promise<void> {
  const backoff = new Backoff(lookEveryMs, 60_000);
  do {
    const [{ status }] = await Promise.allSettled([stay()]);
    if (status === "fulfilled") backoff.reset();
    await sleep(backoff.next(), undefined, { ref: false });
  } while (!agent.isClosed);
}

/** The open connection tells the keeper that it is wanted, and this process that the keeper has ended. */
async function stayWithKeeper(env: NodeJS.ProcessEnv, isWanted: () => boolean, onWay: () => void): Promise<void> {
  if (!isWanted()) return;
  setTimeout(onWay, launchPatienceMs).unref();
  const { askKeeper, attendance } = await import("./contact.ts");
  const { contact } = await askKeeper(env, attendance(env), onWay);
  onWay();
  contact.unref();
  try {
    while (contact.isOpen && isWanted()) await sleep(lookEveryMs, undefined, { ref: false });
  } finally {
    contact.close();
  }
}
