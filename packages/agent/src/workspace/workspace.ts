import { type Environment, runProgram } from "@bridge-harness/headless";
import { Bash, type CommandName, getCommandNames, type IFileSystem } from "just-bash";
import { withoutKeys } from "../model/provider.ts";
import type { Gate } from "../permissions/gate.ts";
import { type Confinement, guardFiles } from "./guarded-files.ts";

/** What the agent's tools can reach. Paths are absolute. */
export interface Workspace {
  readonly root: string;
  /** Tells the model what its tools can do. */
  readonly rules: string;
  /** Whether the `shell` tool is the machine's own. */
  readonly realShell: boolean;
  read(path: string): Promise<Buffer>;
  write(path: string, text: string): Promise<void>;
  /** Runs a script in the simulated shell, which has no network, no real programs and none of our environment. */
  simulate(script: string, args?: string[]): Promise<string>;
  /** The writes that did not reach the project. */
  patch(): Promise<string>;
}

export interface Site {
  readonly root: string;
  readonly gate: Gate;
  readonly signal: AbortSignal;
}

const commandSeconds = { simulated: 60, real: 600 };
const keptOutputCharacters = 100_000;
// These need native modules, WebAssembly or a DOM, none of which is shipped.
const unavailable = ["tar", "sqlite3", "html-to-markdown"];

export const aboutSimulatedShell: string =
  "The shell is simulated: it has the usual text tools (rg, sed, awk, jq, find, diff) but no network and no other " +
  "programs, so you cannot run git, builds or tests.";

export function simulatedShell(files: IFileSystem, site: Site, confinement?: Confinement): Workspace["simulate"] {
  const bash = new Bash({
    fs: guardFiles(files, { root: site.root, denies: (need) => site.gate.deniesInPassing(need), ...confinement }),
    cwd: site.root,
    commands: getCommandNames().filter((name): name is CommandName => !unavailable.includes(name)),
    executionLimits: { maxExecutionTimeMs: commandSeconds.simulated * 1000 },
  });
  return async (script, args) => {
    const { stdout, stderr, exitCode } = await bash.exec(script, { args, signal: site.signal });
    return stdout + stderr + (exitCode === 0 ? "" : `[exit code ${exitCode}]`);
  };
}

/** Rejects, with what it printed, if the script fails. */
export async function runOnMachine(
  script: string,
  { cwd, env, signal, exports }: { cwd: string; env: Environment; signal: AbortSignal; exports: string },
  onLine?: (line: string) => void,
): Promise<string> {
  let output = "";
  const deadline = AbortSignal.timeout(commandSeconds.real * 1000);
  const { ok, code } = await runProgram({
    command: "bash",
    // The exports may hold secrets, and other users can read a process's arguments.
    args: ["-c", `exec 2>&1; eval "$BRIDGE_EXPORTS"; unset BRIDGE_EXPORTS\n${script}`],
    cwd,
    env: { ...withoutKeys(env), BRIDGE_EXPORTS: exports },
    input: "",
    signal: AbortSignal.any([signal, deadline]),
    onLine(line) {
      output = `${output}${line}\n`.slice(-keptOutputCharacters);
      onLine?.(line);
    },
  }).catch((error: unknown) => {
    throw deadline.aborted ? new Error(`${output}[ended at the limit of ${commandSeconds.real} seconds]`) : error;
  });
  if (!ok) throw new Error(`${output}[the command failed${code ? ` with exit code ${code}` : ""}]`);
  return output;
}
