import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { shows } from "./child.ts";
import { signalProcess } from "./processes.ts";
import { provideProgram } from "./programs.ts";
import type { CommandOptions, Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

/** A program in a tmux server of its own, used as a person would use it. */
export interface Terminal {
  readonly pid: number;
  screen(): Promise<string>;
  /** Resolves once the screen shows `expected`. Rejects with the screen if the program ends first. */
  shown(expected: string | RegExp): Promise<void>;
  type(text: string): Promise<void>;
  /** Presses keys by their tmux names: `Enter`, `Escape`, `C-u`. */
  keys(...names: string[]): Promise<void>;
  /** Types one line, waits for its echo and presses Enter. */
  submit(line: string): Promise<void>;
  ended(): Promise<void>;
  /** `kill -9`. */
  kill(): Promise<void>;
  /** Runs a tmux command against this terminal's server and returns its output. */
  tmux(...args: string[]): Promise<string>;
}

// The last screen of a program that has ended is what explains a failure.
const settings = `
set -g remain-on-exit on
set -g status off
set -g escape-time 0
set -g default-terminal tmux-256color
`;

export async function openTerminal(box: Sandbox, argv: readonly string[], options?: CommandOptions): Promise<Terminal> {
  const program = await provideProgram("tmux");
  await box.addCommand("tmux", [program]);
  const socket = join(box.root, `tmux-${randomBytes(3).toString("hex")}`);
  const server = [program, "-u", "-S", socket, "-f", await box.write(`${socket}.conf`, settings)];

  async function tmux(...args: string[]): Promise<string> {
    // tmux takes a semicolon at the end of an argument for the end of the command.
    const escaped = args.map((arg) => arg.replace(/;$/, "\\;"));
    const { code, stdout, stderr } = await box.run([...server, ...escaped], options);
    if (code !== 0) throw new Error(`tmux ${args[0]} failed: ${stderr}`);
    return stdout;
  }

  // A command of one word would go through a shell, hence `env`.
  const started = await tmux("new-session", "-dP", "-F", "#{pane_pid}", "-x", "160", "-y", "50", "env", ...argv);
  const pane = ["-t", "%0"];
  const hasEnded = async () => (await tmux("display-message", "-p", ...pane, "#{pane_dead}")).trim() === "1";
  const report = async (what: string) => `${argv[0]} ${what}. Its screen:\n${(await terminal.screen()).trimEnd()}`;

  const terminal: Terminal = {
    pid: Number(started),
    tmux,
    screen: () => tmux("capture-pane", "-pJ", ...pane),
    async shown(expected) {
      await until(
        () => report(`to show ${expected}`),
        async () => {
          const ended = await hasEnded();
          if (shows(await terminal.screen(), expected)) return true;
          if (ended) throw new Error(await report(`ended without showing ${expected}`));
          return false;
        },
      );
    },
    async type(text) {
      await tmux("send-keys", ...pane, "-l", "--", text);
    },
    async keys(...names) {
      await tmux("send-keys", ...pane, ...names);
    },
    async submit(line) {
      await terminal.type(line);
      await terminal.shown(line.slice(0, 60));
      // Hosts take an Enter that follows text at once for part of a paste. There is no sign to wait for.
      await new Promise((resolve) => setTimeout(resolve, 300));
      await terminal.keys("Enter");
    },
    async ended() {
      await until(() => report("to end"), hasEnded);
    },
    async kill() {
      signalProcess(terminal.pid, "SIGKILL");
      await terminal.ended();
    },
  };
  return terminal;
}
