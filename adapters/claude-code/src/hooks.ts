import { type Agent, reservationWarning } from "@bridge-harness/kit";
import * as z from "zod/mini";
import { doorbell, toolPrefix } from "./names.ts";
import type { Wakes } from "./wake.ts";

const field = z.catch(z.string(), "");
/** A plugin that an earlier version installed leaves out `words` and `error`. */
const HookInput = z.object({
  event: field,
  subagent: field,
  prompt: field,
  tool: field,
  file: field,
  words: field,
  error: field,
});

/** The tools that neither take the agent's mail nor change who it is. */
const subagentTools = ["send", "list_agents", "whoami", "who_is_in", "reserve"];

export interface Member {
  /** A one-off run has none until it uses a tool. */
  readonly agent: Agent | undefined;
  /** A one-off run has none. */
  readonly wakes?: Wakes;
}

/** Answers one `mcp_tool` hook, in Claude Code's hook output format. */
export async function answerHook(input: unknown, { agent, wakes }: Member): Promise<object | undefined> {
  const { event, subagent, prompt, tool, file, words, error } = HookInput.parse(input);
  const tell = (additionalContext: string | undefined): object | undefined =>
    additionalContext ? { hookSpecificOutput: { hookEventName: event, additionalContext } } : undefined;

  if (event === "PreToolUse") {
    if (!tool.startsWith(toolPrefix)) return tell(file && agent && (await reservationWarning(agent, file)));
    if (!subagent || subagentTools.includes(tool.slice(toolPrefix.length))) return undefined;
    const permissionDecisionReason = `The mailbox is the main agent's. A subagent may use ${subagentTools.join(", ")}.`;
    return { hookSpecificOutput: { hookEventName: event, permissionDecision: "deny", permissionDecisionReason } };
  }
  if (subagent || !agent || !wakes) return undefined;

  switch (event) {
    case "UserPromptSubmit": {
      const author = wakes.prompted(prompt);
      if (author === "repeat") return { decision: "block", reason: "bridge-harness: this mail has already arrived." };
      if (author === "stop") return { decision: "block", reason: "bridge-harness: the turn was interrupted." };
      return author === "person" && agent.self.unread > 0 ? tell(doorbell) : undefined;
    }
    case "PostToolBatch":
      return tell(await wakes.betweenSteps());
    case "Stop":
      wakes.turnEnded({ words: words || undefined });
      return loopNotice(agent);
    case "StopFailure":
      // Here the last message is the error as the person sees it, and `error` is only its kind.
      wakes.turnEnded({ failure: words || error || "Claude Code reported an API error" });
      return loopNotice(agent);
    case "FileChanged":
      return loopNotice(agent);
    default:
      return undefined;
  }
}

function loopNotice({ self, limits }: Agent): object | undefined {
  if (self.held === 0) return undefined;
  const cause = `mail is held after ${limits.hops} messages with no human prompt`;
  return { systemMessage: `bridge-harness: ${cause}. Send a prompt, or run "bridge-harness resume".` };
}
