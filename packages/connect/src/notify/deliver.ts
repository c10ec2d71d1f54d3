import { spawn } from "node:child_process";
import { once } from "node:events";
import { hasCode, messageOf } from "@bridge-harness/core";
import type { Notification } from "./notification.ts";
import { post, withoutMarkup } from "./post.ts";
import type { Target } from "./targets.ts";

const patienceMs = 10_000;

export interface Outcome {
  /** Names the target, without a secret. */
  readonly target: string;
  /** Absent if it took the notification. */
  readonly problem?: string;
  /** It never answered, so it may have shown the notification all the same. */
  readonly inDoubt?: boolean;
}

/** Never rejects, and takes ten seconds at most. */
export async function deliver(target: Target, notification: Notification, env: NodeJS.ProcessEnv): Promise<Outcome> {
  const signal = AbortSignal.timeout(patienceMs);
  const label = target.type === "url" && URL.canParse(target.url) ? `url ${new URL(target.url).host}` : target.type;
  try {
    if (target.type === "url") await post(target, notification, signal);
    else await run(argvOf(target, notification), `${JSON.stringify(notification)}\n`, env, signal);
    return { target: label.trim() };
  } catch (error) {
    const problem = signal.aborted ? `it did not finish in ${patienceMs / 1000} s` : messageOf(error);
    return { target: label.trim(), problem, inDoubt: signal.aborted };
  }
}

/** A notification's text is an argument or input, and never part of a script. */
function argvOf(target: Target, { title, text }: Notification): readonly string[] {
  if (target.type === "command") {
    return typeof target.command === "string" ? ["/bin/sh", "-c", target.command] : target.command;
  }
  if (process.platform === "darwin") {
    const script = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
    return ["osascript", ...script.flatMap((line) => ["-e", line]), title, text];
  }
  // notify-send expands backslash escapes in the body.
  return ["notify-send", "--app-name=bridge-harness", "--", title, withoutMarkup(text).replaceAll("\\", "\\\\")];
}

async function run(
  [program = "", ...args]: readonly string[],
  input: string,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<void> {
  // In a process group of its own, so that a script that hangs is ended with all that it started.
  const child = spawn(program, args, { env, cwd: env.HOME, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  // A program need not read its input. Its exit code says how it went.
  child.stdin.on("error", () => child.stdin.destroy()).end(input);
  const [code, killedBy] = await once(child, "exit", { signal }).catch((error: unknown) => {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
    throw hasCode(error, "ENOENT") ? new Error(`${program} was not found`) : error;
  });
  if (code !== 0) throw new Error(killedBy ? `it was ended by ${killedBy}` : `it exited with code ${code}`);
}
