import { type ChildProcess, type ChildProcessWithoutNullStreams, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { isWindows } from "../platform.ts";
import { startProgram } from "./programs.ts";

export interface ProcessTree {
  readonly child: ChildProcessWithoutNullStreams;
  /** Ends the program and what it started. */
  end(): void;
  /** Resolves once they have ended, after `end` or the program's own exit. */
  readonly ended: Promise<unknown>;
}

/**
 * The options for a child that {@link killTree} may be given: a process group of its own. Windows has none, and ends
 * each child that is not detached when this process ends.
 */
export const asTree: { readonly detached: boolean } = { detached: !isWindows };

// Waits for its standard input to close, which the kernel also does when this process is killed with SIGKILL,
// and then ends the group: politely at first, so that a host can end the commands it started in other groups.
const guardScript = `read _; kill -s TERM -- "-$1" || exit 0
i=0; while [ $i -lt 20 ]; do kill -s 0 -- "-$1" || exit 0; /bin/sleep 0.1; i=$((i + 1)); done
kill -s KILL -- "-$1"`;

/**
 * Starts a program that leaves no process behind: what it starts ends with it, and it ends with this process.
 * Rejects as `spawn` fails, with `ENOENT` say.
 */
export async function startTree(
  command: string,
  args: readonly string[],
  options: Omit<SpawnOptions, "stdio" | "detached">,
): Promise<ProcessTree> {
  const child = startProgram(command, args, { ...options, ...asTree });
  await once(child, "spawn");
  if (isWindows) return { child, end: () => killTree(child), ended: once(child, "exit") };

  const guard = spawn("/bin/sh", ["-c", guardScript, "sh", String(child.pid)], {
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const end = (): void => void guard.stdin.destroy();
  child.once("exit", end);
  return { child, end, ended: once(guard, "exit") };
}

/** Kills a running child and what it started. */
export function killTree(child: ChildProcess): void {
  if (!child.pid || child.exitCode !== null || child.signalCode !== null) return;
  if (!isWindows) return void process.kill(-child.pid, "SIGKILL");
  const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  const kill = () => child.kill();
  startProgram(taskkill, ["/F", "/T", "/PID", String(child.pid)], { stdio: "ignore" })
    .on("exit", kill)
    .on("error", kill);
}
