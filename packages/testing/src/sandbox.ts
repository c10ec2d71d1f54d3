import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { type Child, type Outcome, startChild } from "./child.ts";
import { processesUnder, type RunningProcess, signalProcess } from "./processes.ts";
import { until } from "./until.ts";
import { endDetached, stillRunning, windowsVariables } from "./windows.ts";

export interface SandboxOptions {
  /** Added to the environment of everything that runs in the sandbox. */
  env?: Record<string, string>;
}

export interface CommandOptions {
  /** Laid over the sandbox's environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  cwd?: string;
}

/** A throwaway user account: nothing in it sees the settings, agents or terminal of whoever runs the test. */
export interface Sandbox {
  readonly root: string;
  /** `HOME`. Its path holds a space. */
  readonly home: string;
  readonly bridgeHome: string;
  /** An empty folder named `project`, where commands run. */
  readonly cwd: string;
  /** First on `PATH`. It starts with `node`, `npm` and `npx`. */
  readonly bin: string;
  /** Built from nothing. A change applies to the commands started after it. */
  readonly env: Record<string, string>;
  /** Runs a command to its end, without a shell. A non-zero exit code is a result, not an error. */
  run(argv: readonly string[], options?: CommandOptions & { input?: string | Uint8Array }): Promise<Outcome>;
  spawn(argv: readonly string[], options?: CommandOptions): Child;
  /** Writes a file and its folders, an object as JSON. A relative path starts at `home`. Returns the full path. */
  write(path: string, content: string | object): Promise<string>;
  /** Puts a command on `PATH` that runs `argv` followed by its own arguments. Returns its path. */
  addCommand(name: string, argv: readonly string[]): Promise<string>;
  /** Everything that is running in the sandbox, detached or not. On Windows, only the commands started here. */
  processes(): RunningProcess[];
  /** The process id that the embedded broker last recorded. Rejects if none has started. */
  brokerPid(): Promise<number>;
  /** Runs `cleanup` on close, last registered first, before any process is ended. */
  defer(cleanup: () => unknown): void;
  /** Ends every process that was started in the sandbox, and deletes it. */
  close(): Promise<void>;
}

const isWindows = process.platform === "win32";
const BrokerRecord = z.object({ pid: z.number() });

export async function createSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  // A socket's path holds about 100 bytes, and macOS spends half of them on its temporary folder.
  const root = await realpath(await mkdtemp(join(process.platform === "darwin" ? "/tmp" : tmpdir(), "bh-")));
  const home = join(root, "my home");
  const bridgeHome = join(home, ".bridge");
  const cwd = join(root, "project");
  const bin = join(root, "bin");
  const env: Record<string, string> = {
    HOME: home,
    BRIDGE_HOME: bridgeHome,
    // A Mac has a desktop whatever the environment says.
    ...(process.platform === "darwin" && { BRIDGE_NOTIFY_DESKTOP: "off" }),
    XDG_RUNTIME_DIR: join(root, "run"),
    TMPDIR: join(root, "tmp"),
    TMUX_TMPDIR: join(root, "tmp"),
    // Node's own folder is left out: it is where the user's real hosts are installed.
    ...(isWindows
      ? windowsVariables(home, bin, join(root, "tmp"))
      : { PATH: `${bin}:/usr/bin:/bin:/usr/sbin:/sbin`, SHELL: "/bin/sh" }),
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    ...options.env,
  };
  for (const folder of [home, cwd, bin, join(root, "run"), join(root, "tmp")]) await mkdir(folder, { mode: 0o700 });
  for (const name of isWindows ? [] : ["node", "npm", "npx"]) {
    const program = name === "node" ? process.execPath : join(dirname(process.execPath), name);
    if (existsSync(program)) await symlink(program, join(bin, name));
  }

  const children: Child[] = [];
  const cleanups: (() => unknown)[] = [];

  const sandbox: Sandbox = {
    root,
    home,
    bridgeHome,
    cwd,
    bin,
    env,
    spawn(argv, command = {}) {
      const child = startChild(argv, command.cwd ?? cwd, { ...env, ...command.env });
      children.push(child);
      return child;
    },
    run(argv, command = {}) {
      const child = sandbox.spawn(argv, command);
      child.process.stdin.end(command.input);
      return child.exited;
    },
    async write(path, content) {
      const file = resolve(home, path);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
      return file;
    },
    async addCommand(name, argv) {
      if (isWindows) return sandbox.write(join(bin, `${name}.cmd`), `@"${argv.join('" "')}" %*\r\n`);
      const file = join(bin, name);
      const words = argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
      // Writing through a link would overwrite the real program.
      await rm(file, { force: true });
      await writeFile(file, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
      return file;
    },
    processes: () => (isWindows ? stillRunning(children) : processesUnder(root)),
    async brokerPid() {
      return BrokerRecord.parse(JSON.parse(await readFile(join(bridgeHome, "broker.json"), "utf8"))).pid;
    },
    defer(cleanup) {
      cleanups.unshift(cleanup);
    },
    async close() {
      try {
        for (const cleanup of cleanups.splice(0)) await cleanup();
      } finally {
        for (const child of children) child.process.kill("SIGKILL");
        // A client restarts a broker that dies before it does, so one pass is not enough.
        await until("the sandbox's processes to end", () => {
          const left = sandbox.processes();
          for (const { pid } of left) signalProcess(pid, "SIGKILL");
          return left.length === 0;
        });
        if (isWindows) await endDetached(bridgeHome);
        await rm(root, { recursive: true, force: true, maxRetries: 5 });
      }
    },
  };
  return sandbox;
}
