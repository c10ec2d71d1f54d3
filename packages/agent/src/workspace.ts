import { realpath } from "node:fs/promises";
import { posix } from "node:path";
import { runProgram, type Turn } from "@bridge-harness/headless";
import { Bash, type CommandName, getCommandNames, type IFileSystem, MountableFs, ReadWriteFs } from "just-bash";
import { Draft } from "./draft.ts";
import { keyVariables } from "./provider.ts";

/** What the agent's tools can reach. The permission mode is decided here and nowhere else. */
export interface Workspace {
  readonly root: string;
  /** Holds the project and nothing else of this machine. It follows no symbolic link. */
  readonly files: IFileSystem;
  /** Tells the model what its tools can do. */
  readonly rules: string;
  /** Runs a script in the simulated shell, which has no network, no real programs and none of our environment. */
  simulate(script: string, args?: string[]): Promise<string>;
  shell(script: string): Promise<string>;
  /** The writes that did not reach the project. */
  patch(): Promise<string>;
}

const commandSeconds = { simulated: 60, real: 600 };
const keptOutputCharacters = 100_000;
// These need native modules, WebAssembly or a DOM, none of which is shipped.
const unavailable = ["tar", "sqlite3", "html-to-markdown"];
const simulated =
  "The shell is simulated: it has the usual text tools (rg, sed, awk, jq, find, diff) but no network and no other " +
  "programs, so you cannot run git, builds or tests.";

export async function openWorkspace(turn: Turn): Promise<Workspace> {
  const root = await realpath(turn.cwd);
  const draft = turn.permissions === "read" ? new Draft(root) : undefined;
  const files = draft ?? new MountableFs({ mounts: [{ mountPoint: root, filesystem: new ProjectFiles({ root }) }] });
  const bash = new Bash({
    fs: files,
    cwd: root,
    commands: getCommandNames().filter((name): name is CommandName => !unavailable.includes(name)),
    executionLimits: { maxExecutionTimeMs: commandSeconds.simulated * 1000 },
  });
  const simulate = async (script: string, args?: string[]) => {
    const { stdout, stderr, exitCode } = await bash.exec(script, { args, signal: turn.signal });
    return stdout + stderr + (exitCode === 0 ? "" : `[exit code ${exitCode}]`);
  };
  const real = turn.permissions === "full";
  return {
    root,
    files,
    rules: draft
      ? "Your changes do not reach the project. When you answer they are appended as a patch, so do not repeat " +
        `them, and the next request starts from the project's real files again. ${simulated}`
      : `Your changes are written to the project. ${real ? "The shell is the machine's own." : simulated}`,
    simulate,
    shell: real ? (script) => runOnMachine(script, turn) : (script) => simulate(script),
    patch: async () => (await draft?.patch()) ?? "",
  };
}

async function runOnMachine(script: string, { cwd, env, signal }: Turn): Promise<string> {
  let output = "";
  const exit = await runProgram({
    command: "bash",
    args: ["-c", `exec 2>&1\n${script}`],
    cwd,
    env: Object.fromEntries(Object.entries(env).filter(([name]) => ![...keyVariables, "BRIDGE_TOKEN"].includes(name))),
    input: "",
    signal: AbortSignal.any([signal, AbortSignal.timeout(commandSeconds.real * 1000)]),
    onLine(line) {
      output = `${output}${line}\n`.slice(-keptOutputCharacters);
    },
  });
  return exit.ok ? output : `${output}[the command failed]`;
}

/** The real project, but for `.git`: a hook or a setting written there would run outside the sandbox. */
class ProjectFiles extends ReadWriteFs {
  override async writeFile(...args: Parameters<ReadWriteFs["writeFile"]>): Promise<void> {
    refuseGit(args[0]);
    return super.writeFile(...args);
  }

  override async appendFile(...args: Parameters<ReadWriteFs["appendFile"]>): Promise<void> {
    refuseGit(args[0]);
    return super.appendFile(...args);
  }

  override async rm(...args: Parameters<ReadWriteFs["rm"]>): Promise<void> {
    refuseGit(args[0]);
    return super.rm(...args);
  }

  override async cp(...args: Parameters<ReadWriteFs["cp"]>): Promise<void> {
    refuseGit(args[1]);
    return super.cp(...args);
  }

  override async mv(from: string, to: string): Promise<void> {
    refuseGit(from, to);
    return super.mv(from, to);
  }

  override async link(from: string, to: string): Promise<void> {
    refuseGit(from, to);
    return super.link(from, to);
  }
}

function refuseGit(...paths: string[]): void {
  if (paths.some((path) => posix.normalize(path).toLowerCase().split("/").includes(".git"))) {
    throw new Error("EACCES: .git cannot be changed");
  }
}
