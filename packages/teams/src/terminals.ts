import { hasCode, outsideRepository } from "@bridge-harness/system";
import { findOnPath } from "@bridge-harness/system/processes";
import { teamKey, type Which } from "./team-record.ts";

/** Runs `start` with the variables that open panes in the team's own detached tmux. */
export async function inDetachedTmux<T>(
  env: NodeJS.ProcessEnv,
  team: Which,
  start: (env: NodeJS.ProcessEnv) => Promise<T>,
): Promise<T> {
  const { openDetached } = await import("@bridge-harness/terminal");
  const outside = Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^(TMUX(_PANE)?$|ZELLIJ|CMUX_)/.test(name)),
  );
  const detached = await openDetached(`bridge-${teamKey(env, team)}`, outsideRepository(outside));
  return start({ ...outside, ...detached.variables }).finally(() => detached.release());
}

/** Without it, and outside any multiplexer, the person gets commands to paste. */
export function hasTmux(env: NodeJS.ProcessEnv): boolean {
  return findOnPath("tmux", env).length > 0;
}

/** For a restart: in the multiplexer that the team was started in, and once that has gone in a detached tmux. */
export async function withTerminal<T>(
  env: NodeJS.ProcessEnv,
  team: Which,
  start: (env: NodeJS.ProcessEnv) => Promise<T>,
): Promise<T> {
  const { detectMultiplexer } = await import("@bridge-harness/terminal");
  try {
    if (detectMultiplexer(env)) return await start(env);
  } catch (error) {
    if (!hasCode(error, "TERMINAL_FAILED")) throw error;
  }
  return inDetachedTmux(env, team, start);
}
