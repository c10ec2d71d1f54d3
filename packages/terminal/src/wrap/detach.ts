import { createReadStream } from "node:fs";
import { mkdtemp, rm, stat } from "node:fs/promises";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { refuseOnWindows } from "@bridge-harness/system";
import { launchThrough } from "../panes/launch-folder.ts";
import { run, startTimeOf } from "../programs.ts";
import { notePrefix, startedNote } from "./log.ts";

export interface Detached {
  /** The wrapper's command line. */
  readonly argv: readonly string[];
  readonly name: string;
  /** The log that it adds to, which exists. */
  readonly log: string;
}

/**
 * Runs a wrapper in a tmux server of its own, which has this environment and not that of the person's other sessions.
 * Resolves with the command that reaches that server, once the wrapper has started its program.
 */
export async function detach({ argv, name, log }: Detached, env: NodeJS.ProcessEnv): Promise<string> {
  refuseOnWindows("wrap needs a Unix terminal");
  const server = ["-L", `bridge-${name.replace(/[^\p{L}\p{N}_-]/gu, "_").slice(0, 32)}`];
  const tmux = `tmux ${server.join(" ")}`;
  const launch = { argv, cwd: process.cwd() };
  const { size } = await stat(log);
  const folder = await mkdtemp(join(tmpdir(), "bridge-pane-"));
  try {
    const session = ["new-session", "-d", "-s", "wrap", "-x", "160", "-y", "50"];
    const start = (script: string): Promise<string> =>
      run("tmux", ["-u", ...server, "-f", devNull, ...session, "--", "/bin/sh", script], env).catch((error) => {
        if (!messageOf(error).includes("duplicate session")) throw error;
        throw new BridgeError("ALREADY_RUNNING", `${name} runs already. See it with \`${tmux} attach\`.`);
      });
    await started(await launchThrough(folder, launch, start), log, size);
    return tmux;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Rejects with the wrapper's own error if it ends first. */
async function started(pid: number, log: string, start: number): Promise<void> {
  for (; ; await sleep(100)) {
    const isRunning = await startTimeOf(pid);
    const logged = await text(createReadStream(log, { start, end: start + 8192 }));
    if (logged.includes(`${notePrefix}${startedNote}`)) return;
    if (isRunning) continue;
    const [, code = "TERMINAL_FAILED", detail] = /([A-Z_]+): (.*)/s.exec(logged.trim()) ?? [];
    throw new BridgeError(code, detail ?? "wrap ended before its program started. Run it without --detach to see why.");
  }
}
