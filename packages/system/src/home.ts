import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The folder that holds all state: the socket, the database, settings and logs. */
export function bridgeHome(env: NodeJS.ProcessEnv): string {
  const home = env.HOME || homedir();
  // No shell expands a `~` that is written in a host's settings.
  return resolve(env.BRIDGE_HOME?.trim().replace(/^~(?=[\\/]|$)/, () => home) || join(home, ".bridge-harness"));
}
