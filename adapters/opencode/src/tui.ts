import type { TuiApi } from "./v1/host.ts";
import { startTerminal } from "./v1/terminal.ts";
import type { Setup, TerminalContext } from "./v2/host.ts";
import { setUpTerminal } from "./v2/terminal.ts";

/** OpenCode 1 calls `tui`, and OpenCode 2 `setup`. */
export interface TerminalPlugin {
  readonly id: string;
  tui(api: TuiApi): Promise<void>;
  readonly setup: Setup<TerminalContext>;
}

export function createPlugin(): TerminalPlugin {
  return { id: "bridge-harness-terminal", tui: startTerminal, setup: setUpTerminal };
}
