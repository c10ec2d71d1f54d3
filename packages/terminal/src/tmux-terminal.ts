import { randomUUID } from "node:crypto";
import { run } from "./programs.ts";
import { type HostTerminal, keyOf, withoutControls } from "./terminal.ts";

/** A tmux pane, and the pid of the program that it was opened with. */
export async function tmuxTerminal(
  pane: string,
  env: NodeJS.ProcessEnv,
): Promise<{ terminal: HostTerminal; pid: number }> {
  // Without -u, tmux prints `_` for each non-ASCII character unless the locale says UTF-8.
  const tmux = (args: string[], input?: string) => run("tmux", ["-u", ...args], env, input);
  const show = (format: string) => ["display-message", "-p", "-t", pane, format];
  const terminal: HostTerminal = {
    async look() {
      const state = show("#{pane_in_mode}#{pane_input_off}#{pane_synchronized}\n#{pane_title}");
      const answer = await tmux([...state, ";", "capture-pane", "-p", "-t", pane]);
      const [flags = "", title = "", ...lines] = answer.slice(0, -1).split("\n");
      return { title, lines, acceptsKeys: /^0+$/.test(flags) };
    },
    async paste(text) {
      const buffer = ["-b", `bridge-${randomUUID()}`];
      const paste = ["paste-buffer", "-d", "-p", ...buffer, "-t", pane];
      await tmux(["load-buffer", ...buffer, "-", ";", ...paste], withoutControls(text));
    },
    async pressEnter() {
      await tmux(["send-keys", "-t", pane, "Enter"]);
    },
    async pressEscape() {
      await tmux(["send-keys", "-t", pane, "Escape"]);
    },
    async pressDigit(digit) {
      await tmux(["send-keys", "-t", pane, keyOf(digit)]);
    },
    async pressBackspace(times) {
      await tmux(["send-keys", "-t", pane, "-N", String(times), "BSpace"]);
    },
  };
  return { terminal, pid: Number(await tmux(show("#{pane_pid}"))) };
}
