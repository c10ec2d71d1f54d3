import type { SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { messageOf } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { asTree, killTree, startProgram } from "@bridge-harness/system/processes";
import type { Notification } from "./notification.ts";
import { post, withoutMarkup } from "./post.ts";
import type { Target } from "./targets.ts";

type Command = readonly [program: string, args: readonly string[], options?: SpawnOptions];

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
    else await run(commandOf(target, notification), `${JSON.stringify(notification)}\n`, env, signal);
    return { target: label.trim() };
  } catch (error) {
    const problem = signal.aborted ? `it did not finish in ${patienceMs / 1000} s` : messageOf(error);
    return { target: label.trim(), problem, inDoubt: signal.aborted };
  }
}

/** A notification's text is an argument or input, and never part of a script. */
function commandOf(target: Target, { title, text }: Notification): Command {
  if (target.type === "command") {
    if (typeof target.command === "string") return [target.command, [], { shell: true }];
    return [target.command[0] ?? "", target.command.slice(1)];
  }
  if (process.platform === "darwin") {
    const script = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
    return ["osascript", [...script.flatMap((line) => ["-e", line]), title, text]];
  }
  // notify-send expands backslash escapes in the body.
  return ["notify-send", ["--app-name=bridge-harness", "--", title, withoutMarkup(text).replaceAll("\\", "\\\\")]];
}

async function run(
  [program, args, options]: Command,
  input: string,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<void> {
  const child = startProgram(program, args, {
    ...options,
    ...asTree,
    env,
    cwd: env.HOME,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // A program need not read its input. Its exit code says how it went.
  child.stdin?.on("error", () => child.stdin?.destroy()).end(input);
  const [code, killedBy] = await once(child, "exit", { signal }).catch((error: unknown) => {
    // A script that hangs is ended with all that it started.
    killTree(child);
    throw hasCode(error, "ENOENT") ? new Error(`${program} was not found`) : error;
  });
  if (code !== 0) throw new Error(killedBy ? `it was ended by ${killedBy}` : `it exited with code ${code}`);
}
