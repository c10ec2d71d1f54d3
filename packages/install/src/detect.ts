import { once } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { findOnPath, startProgram } from "@bridge-harness/system/processes";
import type { Host, Place } from "./adapter.ts";

/** The person's own settings, or with `project` those of that folder. */
export function placeOf(options: { env?: NodeJS.ProcessEnv; project?: string } = {}): Place {
  const { env = process.env, project } = options;
  const root = project ?? (env.HOME || homedir());
  if (!existsSync(root)) throw new BridgeError("INVALID_INPUT", `the folder ${root} does not exist. Create it first.`);
  return project === undefined ? { scope: "user", root, env } : { scope: "project", root: realpathSync(root), env };
}

/** For the user: its program is on `PATH` or it has settings. For a project: it has settings or instructions there. */
export function isDetected(host: Host, place: Place): boolean {
  const { folder, instructions } = host.files(place);
  if (existsSync(folder)) return true;
  if (place.scope === "user") return findProgram(host, place.env) !== undefined;
  // Most hosts read AGENTS.md, so it points to none of them.
  return instructions !== undefined && basename(instructions) !== "AGENTS.md" && existsSync(instructions);
}

export function findProgram({ program }: Host, env: NodeJS.ProcessEnv): string | undefined {
  return program === undefined ? undefined : findOnPath(program, env)[0];
}

export function runHost(host: Host, place: Place, args: readonly string[]): Promise<{ ok: boolean; output: string }> {
  const program = findProgram(host, place.env);
  if (!program) return Promise.resolve({ ok: false, output: `there is no "${host.program ?? host.name}" on PATH` });
  return run(program, place, args);
}

/** What the host's program gives as its version, or else why it does not run. */
export async function versionOf(host: Host, place: Place): Promise<{ version?: string; firstLine: string }> {
  const { ok, output } = await runHost(host, place, ["--version"]);
  const [firstLine = ""] = output.split("\n");
  return { firstLine, version: ok ? (/\d+\.\d+(?:[\w.-]*\w)?/.exec(output)?.[0] ?? firstLine) : undefined };
}

export async function run(
  program: string,
  place: Place,
  args: readonly string[],
): Promise<{ ok: boolean; output: string }> {
  try {
    const child = startProgram(program, args, {
      env: place.env,
      cwd: place.root,
      timeout: 60_000,
      killSignal: "SIGKILL",
    });
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        printed[name] += text;
      });
      // What a killed program started may hold its output open.
      child.once("exit", () => child.killed && child[name].destroy());
    }
    child.stdin.on("error", () => child.stdin.destroy()).end();
    const [code] = await once(child, "close");
    const output = stripVTControlCharacters(printed.stdout + printed.stderr).trim();
    return { ok: code === 0, output: output || (code === 0 ? "" : `Command failed: ${[program, ...args].join(" ")}`) };
  } catch (error) {
    return { ok: false, output: messageOf(error) };
  }
}
