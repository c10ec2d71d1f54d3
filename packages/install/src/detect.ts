import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { BridgeError } from "@bridge-harness/core";
import which from "which";
import type { Host, Place } from "./adapter.ts";

/** The person's own settings, or with `project` those of that folder. */
export function placeOf(options: { env?: NodeJS.ProcessEnv; project?: string } = {}): Place {
  const { env = process.env, project } = options;
  const root = project ?? (env.HOME || homedir());
  if (!existsSync(root)) throw new BridgeError("INVALID_INPUT", `the folder ${root} does not exist. Create it first.`);
  return project === undefined ? { scope: "user", root, env } : { scope: "project", root: realpathSync(root), env };
}

/**
 * For the user: its program is on `PATH` or it has settings. For a project: it has settings or instructions there.
 * @internal
 */
export function isDetected(host: Host, place: Place): boolean {
  const { folder, instructions } = host.files(place);
  if (existsSync(folder)) return true;
  if (place.scope === "user") return findProgram(host, place.env) !== undefined;
  // Most hosts read AGENTS.md, so it points to none of them.
  return instructions !== undefined && basename(instructions) !== "AGENTS.md" && existsSync(instructions);
}

export function findProgram({ program }: Host, env: NodeJS.ProcessEnv): string | undefined {
  return program === undefined ? undefined : onPath(program, env)[0];
}

export function runHost(host: Host, place: Place, args: readonly string[]): Promise<{ ok: boolean; output: string }> {
  const program = findProgram(host, place.env);
  if (!program) return Promise.resolve({ ok: false, output: `there is no "${host.program ?? host.name}" on PATH` });
  return run(program, place, args);
}

export function run(program: string, place: Place, args: readonly string[]): Promise<{ ok: boolean; output: string }> {
  return new Promise((resolve) => {
    const options = { env: place.env, cwd: place.root, timeout: 60_000, killSignal: "SIGKILL" } as const;
    execFile(program, args, options, (error, stdout, stderr) => {
      resolve({ ok: !error, output: stripVTControlCharacters(stdout + stderr).trim() || (error?.message ?? "") });
    }).stdin?.end();
  });
}

export function onPath(program: string, env: NodeJS.ProcessEnv): readonly string[] {
  return (env.PATH && which.sync(program, { path: env.PATH, all: true, nothrow: true })) || [];
}
