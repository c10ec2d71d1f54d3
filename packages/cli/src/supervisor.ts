import type { Bridge } from "@bridge-harness/core";
import type { SupervisorStatus } from "@bridge-harness/headless/internal";

/** What Node is given to run the supervisor of workers from this same installation. */
export const supervisorArgs: string[] = [...process.argv.slice(1, 2), "supervisor", "start", "--foreground"];

/** Does nothing if one is running. */
export async function startSupervisor(bridge: Bridge, env: NodeJS.ProcessEnv = process.env): Promise<SupervisorStatus> {
  const { ensureSupervisor } = await import("@bridge-harness/workers");
  return ensureSupervisor(bridge, env, supervisorArgs);
}

/** Call after a worker may have been removed. */
export async function retireSupervisor(bridge: Bridge): Promise<void> {
  await (await import("@bridge-harness/workers")).retireSupervisor(bridge, process.env);
}
