import type { Bridge } from "@bridge-harness/core";
import { loadSettings } from "./settings.ts";

/** The project that an agent would be in if it started in this process's folder. */
export async function projectHere(bridge: Bridge, env: NodeJS.ProcessEnv): Promise<string> {
  return env.BRIDGE_PROJECT?.trim() || bridge.projectOf(process.cwd(), loadSettings(env).projects);
}
