import { homedir } from "node:os";
import { join, resolve } from "node:path";

export function bridgeHome(env: NodeJS.ProcessEnv): string {
  return resolve(env.BRIDGE_HOME || join(env.HOME || homedir(), ".bridge-harness"));
}
