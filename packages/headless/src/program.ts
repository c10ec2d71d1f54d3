import { once } from "node:events";
import { mkdtemp, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { BridgeError } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import split from "split2";
import type { Environment } from "./backend.ts";

export interface Program {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  /** Its standard input. A prompt goes here, since other users can read a process's arguments. */
  readonly input: string | Readable;
  readonly signal: AbortSignal;
  /** Ends it as `signal` does, but the call resolves with how it ended. */
  readonly stop?: AbortSignal;
  /** Gets each line of standard output that is JSON. */
  onEvent?(event: unknown): void;
  /** Gets every line of standard output. */
  onLine?(line: string): void;
}

export interface ProgramExit {
  readonly ok: boolean;
  /** How it ended and the last of whatever else it printed, for an error message. */
  readonly summary: string;
  /** Absent if a signal ended it. */
  readonly code?: number;
  /** The last of its standard error. */
  readonly stderr?: string;
}

const keptCharacters = 1500;

/** Runs a program to its end. What it starts ends with it, with the signal, or with this process. */
export async function runProgram(program: Program): Promise<ProgramExit> {
  const { command, args, cwd, env, signal } = program;
  signal.throwIfAborted();
  // Every agent loads this package, and few run a program.
  const { startTree } = await import("@bridge-harness/system/processes");
  const { child, end, ended } = await startTree(command, args, { cwd, env }).catch(async (error: unknown) => {
    if (hasCode(error, "EACCES")) throw new BridgeError("HOST_NOT_FOUND", `"${command}" is not an executable file.`);
    throw hasCode(error, "ENOENT") ? await missing(program) : error;
  });
  signal.addEventListener("abort", end);
  program.stop?.addEventListener("abort", end);
  if (signal.aborted || program.stop?.aborted) end();

  let printed = "";
  const keep = (text: string) => {
    printed = (printed + text).slice(-keptCharacters);
  };
  child.stdin.on("error", () => keep("It did not read its input.\n"));
  if (typeof program.input === "string") child.stdin.end(program.input);
  else program.input.pipe(child.stdin);
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    keep(text);
    stderr = (stderr + text).slice(-keptCharacters);
  });
  // Since Node 24, readline also ends a line at U+2028, which JSON leaves as it is.
  child.stdout.pipe(split()).on("data", (line: string) => {
    program.onLine?.(line);
    const event = parseLine(line);
    if (event === undefined) keep(`${line}\n`);
    else program.onEvent?.(event);
  });

  const closed = once(child, "close");
  await ended;
  // A process that left the group may hold the pipes open for ever.
  const giveUp = setTimeout(() => {
    child.stdout.destroy();
    child.stderr.destroy();
  }, 5000);
  await closed;
  clearTimeout(giveUp);
  signal.removeEventListener("abort", end);
  signal.throwIfAborted();

  const ending = child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${child.exitCode}`;
  const output = stripVTControlCharacters(printed).trim();
  const summary = `${command} ${ending}${output ? `: ${output}` : "."}`;
  return { ok: child.exitCode === 0, summary, code: child.exitCode ?? undefined, stderr };
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Node reports a missing working folder and a missing program with the same error. */
async function missing({ command, cwd }: Program): Promise<BridgeError> {
  const rest = isAbsolute(command) ? ". Check the path." : " on PATH. Install it, or add its folder to PATH.";
  return stat(cwd).then(
    () => new BridgeError("HOST_NOT_FOUND", `there is no "${command}"${rest}`),
    () => new BridgeError("INVALID_INPUT", `the folder ${cwd} does not exist. Create it or choose another.`),
  );
}

/** The error for a turn that a host or a provider failed, with its own words for the cause. */
export function turnFailed(host: string, cause: string): BridgeError {
  return /\b401\b|unauthori[sz]ed|unauthenticated|not logged in|API key not valid|authentication.(error|failed)/i.test(
    cause,
  )
    ? new BridgeError("NOT_AUTHENTICATED", `${host} was refused by its provider (${cause}). Check its login or key.`)
    : new BridgeError("TURN_FAILED", `${host} gave no answer (${cause}).`);
}

/** For a host that attaches a file at `@`. Untold, a reviewer would take the backslashes for faults in the code. */
export function withEscapedAts(prompt: string, ats: RegExp): string {
  const escaped = prompt.replace(ats, "\\@");
  return escaped === prompt ? prompt : `${escaped}\n\n[A backslash before an at sign was added in transit. Ignore it.]`;
}

/** Lends an empty folder that only this user can open. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "bridge-harness-"));
  try {
    return await use(folder);
  } finally {
    await (await import("@bridge-harness/system/files")).removeFolder(folder);
  }
}
