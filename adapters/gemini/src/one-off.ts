import { execFile } from "node:child_process";
import { readFile, readlink } from "node:fs/promises";
import { promisify } from "node:util";
import { isWindows } from "@bridge-harness/system";

const program = /(^|\/)gemini(\.js)?$|\/gemini-cli\//;
const promptFlag = /^(-[a-z]*p|--prompt)(=|$)/;
const lastingFlag = /^(-[a-z]*i|--prompt-interactive|--acp|--experimental-acp)(=|$)/;

/** Whether this Gemini CLI answers one prompt and exits. It tells neither its hooks nor its servers. */
export async function isOneOff(pid: number): Promise<boolean> {
  // A worker is on the bridge already, and starts it for one turn.
  if (process.env.BRIDGE_WORKER) return true;
  // Windows has no `ps` to ask.
  if (isWindows) return false;
  const { argv, hasTerminal } = await (process.platform === "linux" ? fromProc(pid) : fromPs(pid));
  if (!argv.some((arg) => program.test(arg))) return false;
  const flag = argv.find((arg) => promptFlag.test(arg) || lastingFlag.test(arg));
  return flag ? promptFlag.test(flag) : !hasTerminal;
}

interface Started {
  readonly argv: readonly string[];
  readonly hasTerminal: boolean;
}

async function fromProc(pid: number): Promise<Started> {
  const streams = await Promise.all([0, 1].map((stream) => readlink(`/proc/${pid}/fd/${stream}`)));
  return {
    argv: (await readFile(`/proc/${pid}/cmdline`, "utf8")).split("\0"),
    hasTerminal: streams.every((path) => /^\/dev\/(pts|tty|console)/.test(path)),
  };
}

async function fromPs(pid: number): Promise<Started> {
  const { stdout } = await promisify(execFile)("ps", ["-ww", "-o", "tty=", "-o", "args=", "-p", String(pid)]);
  const [tty = "?", ...argv] = stdout.trim().split(/\s+/);
  return { argv, hasTerminal: !tty.startsWith("?") };
}
