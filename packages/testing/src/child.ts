import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { startProgram } from "@bridge-harness/system/processes";
import { until } from "./until.ts";

export interface Outcome {
  /** Null when a signal ended the command. */
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

/** A running command, with its standard input open. */
export interface Child {
  readonly process: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  readonly stdout: string;
  readonly stderr: string;
  /** Rejects only if the command could not be started. */
  readonly exited: Promise<Outcome>;
  /** Resolves once either stream has shown `expected`. Rejects if the command ends first. */
  printed(expected: string | RegExp): Promise<void>;
  kill(signal?: NodeJS.Signals): Promise<Outcome>;
}

export function shows(text: string, expected: string | RegExp): boolean {
  return typeof expected === "string" ? text.includes(expected) : expected.test(text);
}

export function startChild([file = "", ...args]: readonly string[], cwd: string, env: NodeJS.ProcessEnv): Child {
  const child = startProgram(file, args, { cwd, env });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk: string) => {
      output[stream] += chunk;
    });
  }
  let ended = false;
  const exited = new Promise<Outcome>((resolve, reject) => {
    child.on("error", reject);
    // A command may exit without reading its input.
    child.stdin.on("error", (error: NodeJS.ErrnoException) => error.code === "EPIPE" || reject(error));
    child.on("close", (code, signal) => {
      ended = true;
      resolve({ code, signal, ...output });
    });
  });

  return {
    process: child,
    exited,
    get stdout() {
      return output.stdout;
    },
    get stderr() {
      return output.stderr;
    },
    async printed(expected) {
      const report = () => `${file} to print ${expected}. It printed:\n${output.stdout}\n${output.stderr}`;
      await until(report, () => {
        if (shows(output.stdout, expected) || shows(output.stderr, expected)) return true;
        if (ended) throw new Error(`The command ended while waiting for ${report()}`);
        return false;
      });
    },
    kill(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}
