import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import { hasCode, poll } from "@bridge-harness/system";
import { startTimeOf } from "../programs.ts";
import { type Launch, launchThrough } from "./launch-folder.ts";
import { detectMultiplexer, type MultiplexerName, multiplexers } from "./multiplexers.ts";

export interface PaneRequest extends Launch {
  readonly title: string;
}

/** Plain data: store it as JSON, and close the pane later from any process. */
export interface Pane {
  readonly multiplexer: MultiplexerName;
  /** The multiplexer's name for it. zellij gives none. */
  readonly id?: string | undefined;
  /** The variables that lead to the multiplexer. */
  readonly address: Readonly<Record<string, string>>;
  readonly pid: number;
  /** Tells the program from a later one with its pid. Empty if it ended at once. */
  readonly started: string;
}

const graceMs = 5000;

/** Opens a pane in the multiplexer that `env` belongs to, and resolves once its program has started. */
export async function openPane(request: PaneRequest, env: NodeJS.ProcessEnv): Promise<Pane> {
  const multiplexer = detectMultiplexer(env);
  if (!multiplexer) {
    throw new BridgeError("NO_MULTIPLEXER", "this is not a cmux, tmux or zellij pane. Start one of them first.");
  }
  const { open, variables } = multiplexers[multiplexer];
  const launch = { ...request, cwd: resolve(request.cwd) };
  const folder = await mkdtemp(join(tmpdir(), "bridge-pane-"));
  try {
    // tmux would expand a format in a title, and run the commands in it.
    const title = request.title.replace(/[^\p{L}\p{N} ._-]/gu, "_");
    let id: string | undefined;
    const pid = await launchThrough(folder, launch, async (script) => {
      id = await open(script, title, env);
    });
    const address = Object.fromEntries(variables.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
    return { multiplexer, id, address, pid, started: (await startTimeOf(pid)) ?? "" };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Whether the program that the pane was opened for still runs. */
export async function isPaneOpen(pane: Pane): Promise<boolean> {
  return (await startTimeOf(pane.pid)) === pane.started;
}

/** Closes a pane and ends its program. Once that program has ended, whatever took its id or pid is left alone. */
export async function closePane(pane: Pane, env: NodeJS.ProcessEnv): Promise<void> {
  if (!(await isPaneOpen(pane))) return;
  const { close } = multiplexers[pane.multiplexer];
  const hangUp = () => signalGroup(pane, "SIGHUP");
  // A multiplexer that cannot be reached from here still closes the pane when its program ends.
  if (close && pane.id) await close(pane.id, { ...env, ...pane.address }).catch(hangUp);
  else hangUp();
  const hasClosed = await poll(async () => !(await isPaneOpen(pane)), { withinMs: graceMs, everyMs: 100 });
  if (!hasClosed) signalGroup(pane, "SIGKILL");
}

function signalGroup({ pid }: Pane, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    if (!hasCode(error, "ESRCH")) throw error;
  }
}
