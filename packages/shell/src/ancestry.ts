import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { hasCode } from "@bridge-harness/system";

export interface Process {
  readonly pid: number;
  readonly parent: number;
  /** Its program and arguments, with spaces between. Empty if it cannot be seen. */
  readonly command: string;
  readonly hasTerminal: boolean;
  readonly leadsSession: boolean;
}

export interface Ancestry {
  /** The processes that this one descends from, the nearest first. */
  readonly ancestors: readonly Process[];
  /** This process runs in a terminal: not in one that a sandbox opened, nor left behind in one by a parent that ended. */
  readonly inTerminal: boolean;
}

export function ancestry(): Ancestry {
  const find = process.platform === "linux" ? fromProc : fromPs();
  const ancestors: Process[] = [];
  for (let pid = process.ppid; pid > 0 && !ancestors.some((known) => known.pid === pid); ) {
    const found = find(pid) ?? { pid, parent: 0, command: "", hasTerminal: false, leadsSession: false };
    ancestors.push(found);
    pid = found.parent;
  }
  const self = find(process.pid);
  // Bubblewrap hides the processes outside it, the host among them.
  const sandboxed = ancestors.some(({ command }) => /^(\S*\/)?bwrap( |$)/.test(command));
  const isRooted = [self, ...ancestors].some((each) => each?.leadsSession && each.hasTerminal);
  return { ancestors, inTerminal: !sandboxed && isRooted && self?.hasTerminal === true };
}

/** The variables that a process of this user was started with. Only Linux tells them. */
export function environmentOf(pid: number): NodeJS.ProcessEnv {
  const pairs = (procFile(pid, "environ") ?? "").matchAll(/([^\0=]+)=([^\0]*)/g);
  return Object.fromEntries([...pairs].map(([, name, value]) => [name, value]));
}

function fromProc(pid: number): Process | undefined {
  const [, parent, session, terminal] =
    /^\d+ \(.*\) \S+ (\d+) \S+ (\S+) (\S+)/s.exec(procFile(pid, "stat") ?? "") ?? [];
  if (parent === undefined) return undefined;
  const command = (procFile(pid, "cmdline") ?? "").replaceAll("\0", " ").trim();
  return { pid, parent: Number(parent), command, hasTerminal: terminal !== "0", leadsSession: Number(session) === pid };
}

function procFile(pid: number, name: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].some((code) => hasCode(error, code))) return undefined;
    throw error;
  }
}

function fromPs(): (pid: number) => Process | undefined {
  const table = new Map<number, Process>();
  try {
    const options = { encoding: "utf8", maxBuffer: Infinity } as const;
    for (const line of execFileSync("/bin/ps", ["-Ao", "pid=,ppid=,tty=,stat=,args="], options).split("\n")) {
      const [pid, parent, terminal = "?", state = "", ...words] = line.trim().split(/\s+/);
      const facts = {
        command: words.join(" "),
        hasTerminal: !terminal.startsWith("?"),
        leadsSession: state.includes("s"),
      };
      table.set(Number(pid), { pid: Number(pid), parent: Number(parent), ...facts });
    }
  } catch (error) {
    // A sandbox may forbid it. The host's variables then decide.
    if (!hasCode(error, "EPERM") && !hasCode(error, "ENOENT")) throw error;
  }
  return (pid) => table.get(pid);
}
