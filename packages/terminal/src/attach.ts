import { existsSync } from "node:fs";
import { isInForeground, ttyOf } from "./programs.ts";
import { remoteTerminal, socketVariable } from "./remote-terminal.ts";
import type { HostTerminal, Screen } from "./terminal.ts";
import { tmuxTerminal } from "./tmux-terminal.ts";

export interface AttachedTerminal extends HostTerminal {
  /** A quicker look, for waiting on the screen. It does not notice that the program is suspended: never type on it. */
  glance(): Promise<Screen>;
}

/**
 * The terminal that process `pid` runs in, if that is the PTY of `bridge-harness wrap` or a tmux pane.
 * Variables are inherited by programs in other terminals (an editor's, say), so the device must match too.
 */
export async function attachTerminal(pid: number, env: NodeJS.ProcessEnv): Promise<AttachedTerminal | undefined> {
  const { [socketVariable]: socket, TMUX, TMUX_PANE } = env;
  const candidates = [
    () => (socket && existsSync(socket) ? remoteTerminal(socket) : undefined),
    () => (TMUX && TMUX_PANE ? tmuxTerminal(TMUX_PANE, env) : undefined),
  ];
  const tty = await ttyOf(pid);
  if (!tty) return undefined;
  for (const candidate of candidates) {
    const found = await candidate();
    if (!found?.pid || (await ttyOf(found.pid)) !== tty) continue;
    return {
      ...found.terminal,
      glance: () => found.terminal.look(),
      async look() {
        const [screen, inForeground] = await Promise.all([found.terminal.look(), isInForeground(pid)]);
        return { ...screen, acceptsKeys: screen.acceptsKeys && inForeground };
      },
    };
  }
  return undefined;
}
