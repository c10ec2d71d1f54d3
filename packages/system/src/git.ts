import { type ExecFileException, execFile, spawnSync } from "node:child_process";
import { BridgeError, hasCode } from "./errors.ts";
import { printable, quotePath } from "./text.ts";

export interface GitOptions {
  /** Default: `process.env`. What would point git at another repository is left out. */
  readonly env?: NodeJS.ProcessEnv;
  /** Set for this call alone, such as a `GIT_INDEX_FILE` of its own. */
  readonly variables?: Readonly<Record<string, string>>;
  readonly input?: string | Uint8Array;
  /** The exit codes that are an answer and no failure. Default: 0. */
  readonly answers?: readonly number[];
  /** Default: 10 minutes, which allows for a large checkout or the person's hooks. */
  readonly timeoutMs?: number;
  /** Default: 256 MiB. More output is a `GIT_OUTPUT_TOO_LARGE`. */
  readonly mostBytes?: number;
  readonly signal?: AbortSignal;
}

export interface GitResult {
  readonly code: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Git sets these for its hooks. Inherited, they would win over the folder in which a command runs. */
const repositoryVariables =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|CONFIG)$/;

/** `env` without the variables that tie git to one repository. */
export function outsideRepository(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !repositoryVariables.test(name)));
}

/** What git printed, without its last line break. Rejects with `GIT_FAILED`, in git's own words. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await runGit(cwd, args, options)).stdout.toString().replace(/\r?\n$/, "");
}

/** Like {@link git}, for a caller that needs the bytes or the exit code. Git never asks for a password. */
export function runGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const { answers = [0], timeoutMs = 600_000, mostBytes = 256 * 1024 * 1024, signal } = options;
  const inherited = outsideRepository(options.env ?? process.env);
  const env = { ...inherited, GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", ...options.variables };
  const settings = { env, signal, timeout: timeoutMs, maxBuffer: mostBytes, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile("git", ["-C", cwd, ...args], { ...settings, encoding: "buffer" }, (error, stdout, said) => {
      const [code, stderr] = [error ? error.code : 0, said.toString().trim()];
      if (!error || (typeof code === "number" && answers.includes(code))) {
        resolve({ code: Number(code), stdout, stderr });
      } else {
        const command = args.find((arg, at) => !arg.startsWith("-") && args[at - 1] !== "-c");
        const what = `git ${command} failed in ${quotePath(cwd)}`;
        reject(signal?.aborted ? signal.reason : failure(what, error, stderr || stdout.toString().trim()));
      }
    });
    // Git may end without reading its input, and its exit code says why.
    child.stdin?.on("error", () => child.stdin?.destroy()).end(options.input);
  });
}

/** For a quick question about `gitFolder` from code that cannot wait. Undefined if git gives no answer. */
export function gitSync(gitFolder: string, args: readonly string[]): string | undefined {
  const options = {
    env: outsideRepository(process.env),
    encoding: "utf8",
    timeout: 10_000,
    windowsHide: true,
  } as const;
  const { status, stdout } = spawnSync("git", ["--git-dir", gitFolder, ...args], options);
  return status === 0 ? stdout : undefined;
}

function failure(what: string, error: ExecFileException, said: string): BridgeError {
  if (hasCode(error, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER")) {
    return new BridgeError("GIT_OUTPUT_TOO_LARGE", `${what}: it printed too much.`);
  }
  if (hasCode(error, "ENOENT")) return new BridgeError("GIT_FAILED", `${what}: it is not on PATH.`);
  const cause = error.killed ? "it took too long" : said.slice(-8000) || `it ended with ${error.code ?? error.signal}`;
  return new BridgeError("GIT_FAILED", `${what}: ${printable(cause)}`);
}
