import { messageOf } from "@bridge-harness/core";
import type { TurnResult } from "@bridge-harness/headless";
import { printable } from "@bridge-harness/system";
import { runPromptLoop } from "@bridge-harness/workers";
import { customCommands, parseInvocation } from "./commands/custom.ts";
import type { AgentEvent } from "./events.ts";
import { Assistant } from "./session/assistant.ts";
import type { AgentOptions } from "./session/options.ts";

export type { AgentOptions } from "./session/options.ts";
export { describeSessions, findSessions, type SavedSession } from "./session/saved.ts";

/** Answers one prompt, which may name a Markdown command, a skill or a plugin's command. */
export function answerOnce(text: string, options: AgentOptions): Promise<Omit<TurnResult, "state">> {
  return unattended(options, async (assistant) => {
    const { name, args = "" } = parseInvocation(text) ?? {};
    const command = customCommands(assistant.extensions.setup).find((each) => each.name === name);
    const outcome = command ? await command.run(args) : { text };
    if (typeof outcome !== "string") return assistant.turn(outcome, options.signal);
    return { content: outcome, model: assistant.model.id, usage: { inputTokens: 0, outputTokens: 0 } };
  });
}

/**
 * Takes prompts and mail until the person leaves: in the terminal interface, or from a pipe a line at a time.
 * Resolves with false if a piped prompt went unanswered.
 */
export async function chat(options: AgentOptions): Promise<boolean> {
  if (process.stdin.isTTY && process.stdout.isTTY) {
    await (await import("./terminal/open.ts")).openTerminal(options);
    return true;
  }
  return unattended(options, (assistant) =>
    runPromptLoop(assistant.membership.join(), assistant.session.conversation, assistant.turnOptions(options.signal)),
  );
}

async function unattended<T>(options: AgentOptions, use: (assistant: Assistant) => Promise<T>): Promise<T> {
  const emit = (event: AgentEvent) => event.type === "notice" && console.error(printable(event.text));
  const assistant = await Assistant.open(options, { emit });
  try {
    await assistant.start(options.signal);
    for (const failure of assistant.extensions.servers.failures.values())
      emit({ type: "notice", text: messageOf(failure) });
    return await use(assistant);
  } finally {
    await assistant.close();
  }
}
