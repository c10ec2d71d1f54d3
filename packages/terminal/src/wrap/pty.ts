import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { hasCode, refuseOnWindows } from "@bridge-harness/system";
import { findOnPath } from "@bridge-harness/system/processes";
import type { IPty } from "@lydell/node-pty";
import pLimit from "p-limit";
import { flushKey, isInLineMode, takeUnread } from "./line-mode.ts";

export interface PtyOptions {
  readonly argv: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly columns: number;
  readonly rows: number;
  /** Gets every byte, in order. The program is slowed down while too many of these calls are unsettled. */
  output(bytes: Buffer): Promise<void>;
}

export interface Pty {
  readonly pid: number;
  /** The exit code, or 128 plus the signal as a shell reports it. Resolves after the last output has settled. */
  readonly exited: Promise<number>;
  /** Resolves once the terminal has taken the bytes, which waits for a program that is not reading. */
  write(bytes: Buffer): Promise<void>;
  /** Whether the program takes `typed`, which has just been written as the start of a line. If not, it is taken back. */
  isRead(typed: string): Promise<boolean>;
  resize(columns: number, rows: number): void;
  kill(signal: NodeJS.Signals): void;
  isRunning(): boolean;
}

/** What node-pty has on Linux and macOS beyond its declared types. */
interface UnixPty extends IPty {
  readonly fd: number;
  readonly ptsName: string;
  setEncoding(encoding: BufferEncoding): void;
}

const backlogBytes = 1024 * 1024;
/** A program that waits for input takes it within this time. */
const readingMs = 60;

export async function startPty({ argv, env, columns, rows, output }: PtyOptions): Promise<Pty> {
  const [command = "", ...args] = argv;
  refuseOnWindows("wrap needs a Unix terminal");
  if (findOnPath(command, env).length === 0) {
    throw new BridgeError("NO_SUCH_PROGRAM", `"${command}" is not a program that can be run. Check its name and PATH.`);
  }
  const { spawn } = await import("@lydell/node-pty").catch((cause: unknown) => {
    const remedy = "Reinstall with optional dependencies allowed.";
    throw new BridgeError("NO_PTY", `the PTY library did not load: ${messageOf(cause)}. ${remedy}`, { cause });
  });
  const pty = spawn(command, args, { env: { ...env }, cols: columns, rows }) as UnixPty;
  // Started as UTF-8, so that Backspace erases whole characters, but read as bytes.
  pty.setEncoding("latin1");

  let open = true;
  let backlog = 0;
  let settled = Promise.resolve();
  function take(bytes: Buffer): void {
    backlog += bytes.length;
    if (backlog > backlogBytes) pty.pause();
    settled = output(bytes).then(() => {
      backlog -= bytes.length;
      if (backlog <= backlogBytes) pty.resume();
    });
  }
  pty.onData((data) => take(Buffer.from(data, "latin1")));

  // node-pty drops unread output when the terminal hangs up, and 200 ms after the program ends.
  // Holding the program's side open prevents the first, and reading all at its end prevents the second.
  const programSide = openSync(pty.ptsName, constants.O_RDWR | constants.O_NOCTTY);
  function drain(): void {
    pty.resume();
    process.nextTick(() => {
      for (let total = 0; open && total < backlogBytes; ) {
        const chunk = Buffer.allocUnsafe(4096);
        const size = unlessBlocked(() => readSync(pty.fd, chunk));
        if (size === 0) return;
        total += size;
        take(chunk.subarray(0, size));
      }
    });
  }
  process.on("SIGCHLD", drain);

  const exited = new Promise<number>((resolve) => {
    pty.onExit(({ exitCode, signal }) => {
      open = false;
      process.off("SIGCHLD", drain);
      closeSync(programSide);
      resolve(settled.then(() => (signal ? 128 + signal : exitCode)));
    });
  });

  const inOrder = pLimit(1);
  // node-pty's own write spins while the terminal is full, and so deadlocks with a program that echoes.
  function write(bytes: Buffer): Promise<void> {
    return inOrder(async () => {
      for (let done = 0; open && done < bytes.length; ) {
        done += unlessBlocked(() => writeSync(pty.fd, bytes, done));
        if (done < bytes.length) await sleep(5);
      }
    });
  }

  async function isRead(typed: string): Promise<boolean> {
    if (!open || !isInLineMode(programSide)) return open;
    await write(Buffer.from(flushKey));
    await sleep(readingMs);
    const unread = open ? takeUnread(pty.ptsName) : [];
    if (unread.length === 0) return open;
    writeSync(programSide, "\b \b".repeat(typed.length));
    // The last is `typed`. The person typed the others ahead.
    await write(Buffer.concat(unread.slice(0, -1)));
    return false;
  }

  return {
    pid: pty.pid,
    exited,
    isRunning: () => open,
    write,
    isRead,
    resize: (newColumns, newRows) => void (open && pty.resize(newColumns, newRows)),
    kill: (signal) => void (open && pty.kill(signal)),
  };
}

/** The bytes that a read or write moved: none if the terminal is not ready, or is closing. */
function unlessBlocked(transfer: () => number): number {
  try {
    return transfer();
  } catch (error) {
    if (["EAGAIN", "EIO", "EBADF"].some((code) => hasCode(error, code))) return 0;
    throw error;
  }
}
