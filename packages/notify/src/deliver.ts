import { execFile, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { messageOf } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { asTree, killTree, startProgram } from "@bridge-harness/system/processes";
import * as z from "zod/mini";
import type { Notification } from "./notification.ts";
import { type Posted, patienceMs, postFor, tooSlow, withoutMarkup } from "./post.ts";
import type { Target } from "./targets.ts";

type Command = readonly [program: string, args: readonly string[], options?: SpawnOptions];

const poster = fileURLToPath(new URL("poster.js", import.meta.url));
const posted = z.object({ problem: z.optional(z.string()), waitMs: z.optional(z.number()) });

export interface Outcome extends Posted {
  /** Names the target, without a secret. */
  readonly target: string;
  /** The person's command was still running, as one that shows a dialog would be. It is not given the same again. */
  readonly inDoubt?: boolean;
}

/** Never rejects. A target has ten seconds. */
export async function deliver(target: Target, notification: Notification, env: NodeJS.ProcessEnv): Promise<Outcome> {
  // The poster counts the target's time itself, from when it has started.
  const signal = AbortSignal.timeout(target.type === "url" ? 3 * patienceMs : patienceMs);
  const label = target.type === "url" && URL.canParse(target.url) ? `url ${new URL(target.url).host}` : target.type;
  try {
    if (target.type === "url")
      return { target: label.trim(), ...(await post(postFor(target, notification), env, signal)) };
    await run(
      commandOf(target, notification),
      `${JSON.stringify(notification)}
`,
      env,
      signal,
    );
    return { target: label };
  } catch (error) {
    const problem = signal.aborted ? tooSlow : messageOf(error);
    return { target: label.trim(), problem, inDoubt: signal.aborted && target.type === "command" };
  }
}

async function post(request: object, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<Posted> {
  const running = promisify(execFile)(process.execPath, [poster], { env, signal, windowsHide: true });
  running.child.stdin?.on("error", () => running.child.kill()).end(JSON.stringify(request));
  return posted.parse(JSON.parse((await running).stdout));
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
