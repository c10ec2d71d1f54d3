import { BridgeError } from "@bridge-harness/core";
import { quote } from "shlex";
import { run } from "../programs.ts";

export type MultiplexerName = "cmux" | "tmux" | "zellij";

interface Multiplexer {
  /** The variables by which its command finds the running instance. The first is set in each of its panes. */
  readonly variables: readonly [string, ...string[]];
  /** Runs a script in a new pane, and resolves to the pane's id if it has one. */
  open(script: string, title: string, env: NodeJS.ProcessEnv): Promise<string | undefined>;
  close?(id: string, env: NodeJS.ProcessEnv): Promise<unknown>;
}

const cmux = (env: NodeJS.ProcessEnv, ...args: string[]) => run(env.CMUX_BUNDLED_CLI_PATH || "cmux", args, env);

export const multiplexers: Record<MultiplexerName, Multiplexer> = {
  cmux: {
    variables: ["CMUX_SOCKET_PATH", "CMUX_BUNDLED_CLI_PATH", "CMUX_WORKSPACE_ID"],
    async open(script, _title, env) {
      const answer = await cmux(env, "new-pane", "--type", "terminal", "--direction", "down");
      const id = /surface:\d+/.exec(answer)?.[0];
      if (!id) throw new BridgeError("TERMINAL_FAILED", `cmux named no surface in "${answer.trim()}". Update cmux.`);
      await cmux(env, "send", "--surface", id, `exec /bin/sh ${quote(script)}`);
      await cmux(env, "send-key", "--surface", id, "Enter");
      return id;
    },
    close: (id, env) => cmux(env, "close-surface", "--surface", id),
  },
  tmux: {
    variables: ["TMUX"],
    async open(script, title, env) {
      // -d leaves the focus where the person is typing.
      const args = ["new-window", "-d", "-P", "-F", "#{pane_id}", "-n", title, "--", "/bin/sh", script];
      return (await run("tmux", args, env)).trim();
    },
    close: (id, env) => run("tmux", ["kill-pane", "-t", id], env),
  },
  // Its command can close only the focused pane, so ours is made to close when its program ends.
  zellij: {
    variables: ["ZELLIJ"],
    async open(script, title, env) {
      await run("zellij", ["run", "--close-on-exit", `--name=${title}`, "--", "/bin/sh", script], env);
      return undefined;
    },
  },
};

/** The multiplexer that a process with this environment runs in. */
export function detectMultiplexer(env: NodeJS.ProcessEnv): MultiplexerName | undefined {
  return (["cmux", "tmux", "zellij"] as const).find((name) => env[multiplexers[name].variables[0]]);
}
