import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { hasCode } from "@bridge-harness/system";

export interface Ancestry {
  /** The processes that this one descends from, the nearest first. */
  readonly pids: readonly number[];
  /** This process runs in a terminal, and not in one that a sandbox opened. */
  readonly inTerminal: boolean;
}

interface Process {
  readonly parent: number;
  readonly name: string;
  readonly hasTerminal: boolean;
}

export function ancestry(): Ancestry {
  const find = process.platform === "linux" ? fromProc : fromPs();
  const pids: number[] = [];
  let sandboxed = false;
  for (let pid = process.ppid; pid > 0 && !pids.includes(pid); ) {
    const found = find(pid);
    pids.push(pid);
    // Bubblewrap hides the processes outside it, the host among them.
    sandboxed ||= found?.name === "bwrap";
    pid = found?.parent ?? 0;
  }
  return { pids, inTerminal: !sandboxed && find(process.pid)?.hasTerminal === true };
}

function fromProc(pid: number): Process | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const [, name = "", parent, terminal] = /^\d+ \((.*)\) \S+ (\d+) \S+ \S+ (\S+)/s.exec(stat) ?? [];
    return { parent: Number(parent), name, hasTerminal: terminal !== "0" };
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].some((code) => hasCode(error, code))) return undefined;
    throw error;
  }
}

function fromPs(): (pid: number) => Process | undefined {
  const table = new Map<number, Process>();
  try {
    const listing = execFileSync("/bin/ps", ["-Aco", "pid=,ppid=,tty=,comm="], { encoding: "utf8" });
    for (const line of listing.split("\n")) {
      const [pid, parent, terminal = "?", name = ""] = line.trim().split(/\s+/);
      table.set(Number(pid), { parent: Number(parent), name, hasTerminal: !terminal.startsWith("?") });
    }
  } catch (error) {
    // A sandbox may forbid it. The host's variables then decide.
    if (!hasCode(error, "EPERM") && !hasCode(error, "ENOENT")) throw error;
  }
  return (pid) => table.get(pid);
}
