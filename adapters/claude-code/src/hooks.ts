import { type Agent, loopLimitNotice, reservationWarning, subagentRefusal } from "@bridge-harness/kit";
import * as z from "zod/mini";
import { doorbell, toolPrefix } from "./names.ts";
import type { Wakes } from "./wake.ts";

const field = z.catch(z.string(), "");
/** Each event has only some of these. */
const HookInput = z.object({
  event: field,
  subagent: field,
  prompt: field,
  tool: field,
  file: field,
  words: field,
  error: field,
  transcript: field,
});

export interface Member {
  /** A one-off run has none until it uses a tool. */
  readonly agent: Agent | undefined;
  /** A one-off run has none. */
  readonly wakes?: Wakes;
}

/** Answers one `mcp_tool` hook, in Claude Code's hook output format. */
export async function answerHook(input: unknown, { agent, wakes }: Member): Promise<object | undefined> {
  const { event, subagent, prompt, tool, file, words, error, transcript } = HookInput.parse(input);
  const tell = (additionalContext: string | undefined): object | undefined =>
    additionalContext ? { hookSpecificOutput: { hookEventName: event, additionalContext } } : undefined;

  if (event === "PreToolUse") {
    if (!tool.startsWith(toolPrefix)) return tell(file && agent && (await reservationWarning(agent, file)));
    const permissionDecisionReason = subagent && subagentRefusal(tool.slice(toolPrefix.length));
    if (!permissionDecisionReason) return undefined;
    return { hookSpecificOutput: { hookEventName: event, permissionDecision: "deny", permissionDecisionReason } };
  }
  if (subagent || !agent || !wakes) return undefined;

  switch (event) {
    case "UserPromptSubmit": {
      const author = wakes.prompted(prompt);
      if (author === "repeat") return { decision: "block", reason: "bridge-harness: this mail has already arrived." };
      if (author === "stop") return { decision: "block", reason: "bridge-harness: the turn was interrupted." };
      if (author === "mail") return tell(wakes.vouchFor(prompt));
      return author === "person" && agent.self.unread > 0 ? tell(doorbell) : undefined;
    }
    case "PostToolBatch":
      return tell(await wakes.betweenSteps());
    case "Stop":
      wakes.stopping({ words: words || undefined }, transcript);
      return loopNotice(agent);
    case "StopFailure":
      // Here the last message is the error as the person sees it, and `error` is only its kind.
      wakes.failed(words || error || "Claude Code reported an API error", error, transcript);
      return loopNotice(agent);
    case "FileChanged":
      return loopNotice(agent);
    default:
      return undefined;
  }
}

function loopNotice(agent: Agent): object | undefined {
  const systemMessage = loopLimitNotice(agent);
  return systemMessage ? { systemMessage } : undefined;
}
