// The upgrade step for a home whose background processes had no keeper: each had a launcher of its own.

import { execFile } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { supervisorFiles } from "@bridge-harness/headless/internal";
import { environmentOf } from "@bridge-harness/shell";
import { bridgeHome, isWindows, poll } from "@bridge-harness/system";
import { findBackground, stopBackground } from "@bridge-harness/system/background";
import { readIfThere } from "@bridge-harness/system/files";

export interface Stopped {
  readonly titles: readonly string[];
  /** Present if a supervisor ran: its variables, which hold its workers' keys. Only Linux tells them. */
  readonly supervisorEnv?: NodeJS.ProcessEnv;
  /** The names of the A2A agents that had been added. Their URLs were in memory alone. */
  readonly outsideAgents: readonly string[];
}

const supervisorTitle = "the supervisor of workers";

export async function stopUnkept(env: NodeJS.ProcessEnv): Promise<Stopped> {
  const home = bridgeHome(env);
  // An agent that is still running would start the old link again from this.
  rmSync(join(home, "share", "link.path"), { force: true });
  const pid = Number(/"pid":\s*(\d+)/.exec(readIfThere(supervisorFiles(env).status) ?? "")?.[1]);
  const variables = environmentOf(pid);
  const titles = (await stopBackground(home, ({ version }) => version === undefined)).map(({ title }) => title);
  if (await stopUnlistedSupervisor(env, pid)) titles.push(supervisorTitle);
  const registrations = join(home, "a2a");
  const outsideAgents = existsSync(registrations) ? readdirSync(registrations) : [];
  rmSync(registrations, { recursive: true, force: true });
  return { titles, supervisorEnv: titles.includes(supervisorTitle) ? variables : undefined, outsideAgents };
}

/** The first release's supervisor is known only by its pid, which may by now be another program's. */
async function stopUnlistedSupervisor(env: NodeJS.ProcessEnv, pid: number): Promise<boolean> {
  const isListed = (await findBackground(bridgeHome(env))).some((found) => found.pid === pid);
  const isRunning = async (): Promise<boolean> => /\ssupervisor\sstart\s--foreground/.test(await commandOf(pid));
  if (!pid || isListed || isWindows || !(await isRunning())) return false;
  process.kill(pid, "SIGTERM");
  if (!(await poll(async () => !(await isRunning()), { withinMs: 15_000 }))) process.kill(pid, "SIGKILL");
  return true;
}

/** Empty if there is no such process. */
async function commandOf(pid: number): Promise<string> {
  if (process.platform === "linux") return (readIfThere(`/proc/${pid}/cmdline`) ?? "").replaceAll("\0", " ");
  const [listed] = await Promise.allSettled([promisify(execFile)("ps", ["-ww", "-o", "command=", "-p", `${pid}`])]);
  return listed.status === "fulfilled" ? listed.value.stdout : "";
}
