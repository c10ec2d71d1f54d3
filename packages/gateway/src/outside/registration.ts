import { join } from "node:path";
import { bridgeHome, personOf } from "@bridge-harness/connect/internal";
import type { Endpoint } from "./client.ts";

/** What the process of an outside agent is told. It comes over IPC, so that the token is in no file or argument. */
export interface Assignment extends Endpoint {
  readonly name: string;
  readonly project: string;
}

/** The process runs for as long as this file holds what it wrote there. So nobody has to signal a pid that may be stale. */
export function registrationOf(name: string, env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "a2a", name);
}

/** Two people on one bridge may each add an agent of one name. */
export function idOf(name: string, env: NodeJS.ProcessEnv): string {
  return `a2a-${name}-${personOf(env).id.slice(-8)}`;
}
