import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { hasCode } from "@bridge-harness/system";

export interface RunningProcess {
  pid: number;
  parent: number;
  command: string;
}

/**
 * The live processes whose `HOME`, `BRIDGE_HOME` or the like lies under `root`. A sandbox's root is unique and its
 * descendants inherit it, so this finds them even after they have detached, and finds nothing else.
 */
export function processesUnder(root: string): RunningProcess[] {
  const mark = `HOME=${root}/`;
  const found = process.platform === "linux" ? fromProc(mark) : fromPs(mark);
  return found.filter(({ pid }) => pid !== process.pid);
}

function fromProc(mark: string): RunningProcess[] {
  const ownStart = status("self").start;
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const { parent, start } = status(pid);
      // What is older than this process cannot descend from it, and is not looked into.
      if (!(start >= ownStart) || !procFile(pid, "environ").includes(mark)) return [];
      return { pid: Number(pid), parent, command: procFile(pid, "cmdline").replaceAll("\0", " ").trim() };
    });
}

function status(pid: string): { parent: number; start: number } {
  const stat = procFile(pid, "stat");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { parent: Number(fields[1]), start: Number(fields[19]) };
}

function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    // It has just ended, or belongs to another user.
    return "";
  }
}

function fromPs(mark: string): RunningProcess[] {
  const table = execFileSync("ps", ["-xEww", "-o", "pid=,ppid=,command="], { encoding: "utf8", maxBuffer: Infinity });
  return [...table.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)]
    .map(([, pid, parent, command = ""]) => ({ pid: Number(pid), parent: Number(parent), command }))
    .filter(({ command }) => command.includes(mark));
}

/** Sends a signal to a process that may have ended already. */
export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!hasCode(error, "ESRCH")) throw error;
  }
}
