import { spawn } from "node:child_process";
import { once } from "node:events";
import { BridgeError } from "@bridge-harness/system";
import { run } from "../programs.ts";
import type { Pane } from "./pane.ts";

export interface DetachedSession {
  /** With these, `openPane` opens its panes in the session. */
  readonly variables: { readonly TMUX: string };
  /** From now on the session lasts only as long as a pane that was opened in it. */
  release(): Promise<void>;
}

const session = "team";

/**
 * A tmux that no terminal shows, started if need be. It has a server of its own, called `name`, so that its panes
 * get this environment and not that of whichever terminal started the person's tmux.
 */
export async function openDetached(name: string, env: NodeJS.ProcessEnv): Promise<DetachedSession> {
  const tmux = (...args: string[]): Promise<string> => run("tmux", ["-L", name, ...args], env);
  const [running] = await Promise.allSettled([tmux("has-session", "-t", `=${session}`)]);
  const create =
    running.status === "fulfilled"
      ? ["new-window", "-t", `=${session}:`]
      : ["new-session", "-s", session, "-x", "160", "-y", "50"];
  // The person's tmux.conf may say that what nobody is attached to ends.
  const lasting = [";", "set", "-g", "destroy-unattached", "off", ";", "set", "-s", "exit-unattached", "off"];
  const printed = await tmux(...create, "-d", "-P", "-F", "#{pane_id} #{socket_path},#{pid},0", "cat", ...lasting);
  const [placeholder = "", ...address] = printed.trim().split(" ");
  return {
    variables: { TMUX: address.join(" ") },
    release: async () => void (await tmux("kill-pane", "-t", placeholder)),
  };
}

/** Shows a pane in this terminal. Resolves once the person detaches, or at once if they are in its tmux already. */
export async function showPane({ multiplexer, id, address }: Pane, env: NodeJS.ProcessEnv): Promise<void> {
  const socketOf = (variable: string | undefined): string | undefined => variable?.replace(/,\d+,-?\d+$/, "");
  const socket = socketOf(address.TMUX);
  if (!socket || !id) {
    throw new BridgeError("INVALID_INPUT", `its panes are in the ${multiplexer} that it was started from. Look there.`);
  }
  if (socket === socketOf(env.TMUX)) return void (await run("tmux", ["switch-client", "-t", id], env));
  const options = { env: { ...env, TMUX: undefined }, stdio: "inherit" } as const;
  const [code] = await once(spawn("tmux", ["-S", socket, "attach-session", "-t", id], options), "exit");
  if (code !== 0) throw new BridgeError("TERMINAL_FAILED", "tmux could not attach. Run this in a terminal.");
}
