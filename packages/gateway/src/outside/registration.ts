import { personOf } from "@bridge-harness/connect/internal";

/** The row of its stand-in in the keeper's table. */
export function rowOf(name: string): string {
  return `a2a-${name}`;
}

/** Two people on one bridge may each add an agent of one name. */
export function idOf(name: string, env: NodeJS.ProcessEnv): string {
  return `a2a-${name}-${personOf(env).id.slice(-8)}`;
}
