import { execFile } from "node:child_process";
import { BridgeError } from "@bridge-harness/core";

/** Runs a short-lived program without a shell, and resolves to what it printed. */
export function run(command: string, args: readonly string[], env: NodeJS.ProcessEnv, input?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, { env, timeout: 30_000 }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const cause = error.code === "ENOENT" ? "it is not on PATH" : stderr.trim() || error.message.trim();
      reject(new BridgeError("TERMINAL_FAILED", `${command} failed: ${cause}. Check that it runs in this terminal.`));
    });
    // A program that exits without reading reports its failure through the callback.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** One column of `ps` for a process, or undefined once it has ended. */
function inspect(pid: number, column: string): Promise<string | undefined> {
  const env = { PATH: `${process.env.PATH}:/bin:/usr/bin`, LC_ALL: "C", TZ: "UTC" };
  return new Promise((resolve, reject) => {
    execFile("ps", ["-o", "stat=", "-o", `${column}=`, "-p", String(pid)], { env }, (error, stdout) => {
      if (error?.code === "ENOENT") reject(new BridgeError("TERMINAL_FAILED", "ps is not on PATH. Install procps."));
      // A process in state Z has ended, and only waits for its parent to notice.
      else resolve(/^[^Z]\S*\s+(.+)$/.exec(stdout.trim())?.[1]);
    });
  });
}

/** With the pid, this names a process for good: a pid alone is reused. */
export function startTimeOf(pid: number): Promise<string | undefined> {
  return inspect(pid, "lstart");
}

/** The terminal device that controls a process. */
export async function ttyOf(pid: number): Promise<string | undefined> {
  const tty = await inspect(pid, "tty");
  return tty?.startsWith("?") ? undefined : tty;
}

/** False for a program that was suspended with Ctrl-Z: its last screen still shows, but the shell has the keys. */
export async function isInForeground(pid: number): Promise<boolean> {
  return /^[^T].*\+/.test((await inspect(pid, "stat")) ?? "");
}
