import {
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
  type SpawnOptions,
  type SpawnOptionsWithoutStdio,
  spawn,
} from "node:child_process";
import { once } from "node:events";
import { basename, delimiter, dirname, resolve } from "node:path";
import crossSpawn from "cross-spawn";
import { sync as readShim } from "read-cmd-shim";
import which from "which";
import { BridgeError, hasCode } from "../errors.ts";
import { isWindows } from "../platform.ts";

/**
 * Every program of this name on `PATH`, the one that would run first. Windows would also look in the current folder,
 * which may be a stranger's repository; this does not.
 */
export function findOnPath(program: string, env: NodeJS.ProcessEnv): string[] {
  const path = variable(env, "PATH");
  const isBare = basename(program) === program;
  if (!path && isBare) return [];
  const found = which.sync(program, { path, pathExt: variable(env, "PATHEXT"), all: true, nothrow: true }) ?? [];
  if (!isWindows || !isBare) return [...found];
  const folders = path?.split(delimiter).map((folder) => resolve(folder.replaceAll('"', ""))) ?? [];
  return found.filter((file) => folders.includes(dirname(file)));
}

/** Node's `spawn`, for a program that may be a `.cmd` file on Windows. Its arguments arrive as they are. */
export function startProgram(
  command: string,
  args: readonly string[],
  options?: SpawnOptionsWithoutStdio,
): ChildProcessWithoutNullStreams;
export function startProgram(command: string, args: readonly string[], options: SpawnOptions): ChildProcess;
export function startProgram(command: string, args: readonly string[], given: SpawnOptions = {}): ChildProcess {
  if (!isWindows) return spawn(command, args, given);
  const options = { windowsHide: true, ...given };
  if (options.shell) return spawn(command, args, options);
  const env = options.env ?? process.env;
  const [file = ""] = findOnPath(command, env);
  if (!/\.(cmd|bat)$/i.test(file)) return spawn(file || command, args, options);

  // cmd.exe ends a command at a line break and takes 8,191 characters, so npm's shims are bypassed.
  const target = targetOfShim(file);
  if (target && /\.[cm]?js$/i.test(target)) {
    const node = findOnPath("node", env).find((each) => /\.exe$/i.test(each)) ?? process.execPath;
    return spawn(node, [target, ...args], options);
  }
  if (!target && args.some((arg) => /[\r\n]/.test(arg))) {
    const remedy = "Put the program that it starts on PATH, or leave the line break out";
    throw new BridgeError("INVALID_INPUT", `${file} is a batch file, which cannot be passed a line break. ${remedy}.`);
  }
  return crossSpawn(target ?? file, args, options);
}

/**
 * Starts a program that outlives this process and is no descendant of its host: not ended with it, nor taken for its
 * shell. `log` is the open file that gets its output.
 */
export async function launchDetached(
  command: string,
  args: readonly string[],
  { log, ...place }: { readonly env: NodeJS.ProcessEnv; readonly cwd?: string; readonly log: number },
): Promise<void> {
  const options: SpawnOptions = { ...place, detached: true, stdio: ["ignore", log, log] };
  const child = isWindows
    ? startProgram(command, args, options)
    : spawn("/bin/sh", ["-c", '"$@" &', "sh", command, ...args], options);
  await once(child, "spawn");
  child.unref();
}

function targetOfShim(file: string): string | undefined {
  try {
    return resolve(dirname(file), readShim(file.replace(/\.cmd$/i, ".cmd")));
  } catch (error) {
    if (hasCode(error, "ENOTASHIM")) return undefined;
    throw error;
  }
}

/** Windows spells it `Path`, and only `process.env` itself ignores case: a copy does not. */
function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  if (env[name] !== undefined || !isWindows) return env[name];
  return Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
}
