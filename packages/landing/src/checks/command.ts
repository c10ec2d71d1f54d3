import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { duration, hasCode, printable, within } from "@bridge-harness/system";
import { startTree } from "@bridge-harness/system/processes";
import { checkVariable } from "../settings/variables.ts";

export interface CommandRequest {
  /** For the shell. */
  readonly command: string;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** Ends the command, and rejects. */
  readonly signal?: AbortSignal;
  /** Default: 30 minutes. */
  readonly timeoutMs?: number;
}

export interface CommandResult {
  /** Only exit code 0 passes. */
  readonly passed: boolean;
  /** Follows the command's name: "exited with 1". */
  readonly ending: string;
  /** The end of what it printed, for a model. */
  readonly output: string;
  /** The last 10 MiB of it. */
  readonly log: Buffer;
}

const longestRunMs = 30 * 60_000;
const keptBytes = 10 * 1024 * 1024;
const shownCharacters = 8000;

/** Runs a check or a set-up as an agent's shell. It leaves no process, also if this one is killed. */
export async function runCommand(request: CommandRequest): Promise<CommandResult> {
  const { command, cwd, signal, timeoutMs = longestRunMs } = request;
  signal?.throwIfAborted();
  const mark = randomUUID();
  const env = { ...request.env, [checkVariable]: mark };
  const { child, end, ended } = await startTree(command, [], { shell: true, cwd, env });
  const [exited, closed] = [once(child, "exit"), once(child, "close")];
  const chunks: Buffer[] = [];
  let bytes = 0;
  function keep(chunk: Buffer): void {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes < 2 * keptBytes) return;
    chunks.push(Buffer.concat(chunks.splice(0)).subarray(-keptBytes));
    bytes = keptBytes;
  }
  child.stdin.destroy();
  child.stdout.on("data", keep);
  child.stderr.on("data", keep);
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    end();
  }, timeoutMs);
  signal?.addEventListener("abort", end);
  if (signal?.aborted) end();
  await exited;
  clearTimeout(timer);
  signal?.removeEventListener("abort", end);
  await ended;
  killStrays(mark);
  // A process that has got away may hold the pipes open.
  await within(1000, closed);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  signal?.throwIfAborted();

  const log = Buffer.concat(chunks).subarray(-keptBytes);
  const text = stripVTControlCharacters(log.subarray(-8 * shownCharacters).toString());
  const output = printable(text.replace(/\r\n?/g, "\n").trim())
    .slice(-shownCharacters)
    .replace(/^\p{Cs}/u, "");
  const { exitCode, signalCode } = child;
  const exit = signalCode ? `was ended by ${signalCode}` : `exited with ${exitCode}`;
  const ending = isLate ? `was stopped after ${duration(timeoutMs)}, which is the limit` : exit;
  return { passed: exitCode === 0 && !isLate, ending, output, log };
}

/** A daemon leaves its process group, but keeps its variables. Only Linux shows those of other processes. */
function killStrays(mark: string): void {
  const pids = existsSync("/proc/self/environ") ? readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  for (const pid of pids) {
    try {
      if (readFileSync(`/proc/${pid}/environ`).includes(`${checkVariable}=${mark}`)) process.kill(+pid, "SIGKILL");
    } catch (error) {
      if (!["ENOENT", "ESRCH", "EACCES", "EPERM"].some((code) => hasCode(error, code))) throw error;
    }
  }
}
