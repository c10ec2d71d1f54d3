import { createHash } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Agent, type Batch, BridgeError, messageOf } from "@bridge-harness/core";
import type { Environment } from "@bridge-harness/headless";
import { bridgeHome } from "@bridge-harness/kit";
import { hasCode, printable } from "@bridge-harness/system";
import pLimit from "p-limit";
import type { Conversation, ConversationOptions } from "./conversation.ts";
import { endOf } from "./turn.ts";

/** The file of a new conversation in `cwd`, or of the one last started there. */
export async function conversationIn(cwd: string, env: Environment, which: "new" | "latest"): Promise<string> {
  const folder = join(bridgeHome(env), "conversations", createHash("sha256").update(cwd).digest("hex").slice(0, 16));
  if (which === "new") return join(folder, `${Date.now()}-${process.pid}.json`);
  const files = await readdir(folder).catch((error: unknown) => {
    if (hasCode(error, "ENOENT")) return [];
    throw error;
  });
  const latest = files
    .filter((file) => file.endsWith(".json"))
    .sort()
    .at(-1);
  if (latest) return join(folder, latest);
  throw new BridgeError("INVALID_INPUT", `there is no conversation in ${cwd} to continue. Leave --continue out.`);
}

/**
 * Takes prompts from standard input, a line each, until it ends. Between them, mail starts turns too.
 * Ctrl-C ends a turn, or the loop if there is none. Resolves with whether every prompt got a whole answer.
 */
export async function runPromptLoop(
  agent: Agent,
  conversation: Conversation,
  options: ConversationOptions,
): Promise<boolean> {
  const { stdin, stdout, stderr } = process;
  const lines = createInterface({ input: stdin, output: stdin.isTTY ? stdout : undefined });
  let turn: AbortController | undefined;
  const inOrder = pLimit(1);
  let open = true;
  let answered = true;

  /** Turns run one after another. `mail` is acknowledged once the conversation that holds it is saved. */
  function take(prompt: string, mail?: Batch): Promise<void> {
    return inOrder(async () => {
      const cancel = new AbortController();
      turn = cancel;
      if (mail) waker.shown(mail.text);
      else waker.prompted();
      waker.status("busy");
      try {
        const result = await conversation.prompt(prompt, {
          ...options,
          signal: AbortSignal.any([cancel.signal, ...(options.signal ? [options.signal] : [])]),
          onUpdate(update) {
            if (update.type === "text") stdout.write(printable(update.text));
            if (update.type === "tool-start") stderr.write(`[${printable(update.name)}]\n`);
          },
        });
        stdout.write("\n");
        await mail?.confirm();
        waker.turnEnded(endOf(result));
        if (result.stopReason && !mail) answered = false;
      } catch (error) {
        stderr.write(cancel.signal.aborted ? "\nCancelled.\n" : `${printable(messageOf(error))}\n`);
        if (cancel.signal.aborted) return waker.interrupted();
        waker.turnEnded({ failure: messageOf(error) });
        if (!mail) answered = false;
      } finally {
        turn = undefined;
        waker.status("idle");
        if (open) lines.prompt(true);
      }
    });
  }

  const waker = agent.wakeWith({
    reportsTurns: true,
    interrupt: () => turn?.abort(),
    deliver(batch) {
      const senders = new Set(batch.messages.map(({ from }) => from.name));
      stderr.write(`\n[mail from ${printable([...senders].join(", "))}]\n`);
      return take(batch.text, batch);
    },
  });
  if (stdin.isTTY) stdin.on("keypress", () => waker.obstacle(lines.line ? "a prompt is half typed" : undefined));
  lines.on("SIGINT", () => (turn ? turn.abort() : lines.close()));
  lines.on("close", () => {
    open = false;
  });
  options.signal?.addEventListener("abort", () => lines.close());

  // Made first, since lines that come before there is an iterator are dropped.
  const prompts = lines[Symbol.asyncIterator]();
  const greeting = await agent.ready().then(() => `On the bridge as ${agent.self.name}.`, messageOf);
  stderr.write(`${printable(greeting)}\n`);
  if (open) lines.prompt();
  for await (const line of prompts) {
    if (options.signal?.aborted) break;
    if (!line.trim()) {
      if (open) lines.prompt();
      continue;
    }
    await take(line);
  }
  waker.obstacle("it is closing");
  return inOrder(() => answered);
}
