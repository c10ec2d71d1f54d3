import { promptly } from "./promptly.ts";
import { callTool, type ToolResult } from "./tools/table.ts";
import type { ToolContext } from "./tools/tool.ts";

/** The tools that neither take the agent's mail nor change who it is. */
const subagentTools = ["send", "list_agents", "whoami", "who_is_in", "reserve"];

/** Why a host's subagent may not call this tool as its parent, if so. */
export function subagentRefusal(tool: string): string | undefined {
  if (subagentTools.includes(tool)) return undefined;
  return `The mailbox is the main agent's. A subagent may use ${subagentTools.join(", ")}.`;
}

/**
 * {@link callTool} for a plugin whose host takes one text as a result, and keeps it unless it has aborted the call.
 * The mail in that text is confirmed or put back. It never rejects.
 */
export async function answerCall(
  tool: string,
  input: unknown,
  context: ToolContext & { readonly subagent?: boolean },
): Promise<Pick<ToolResult, "text" | "image" | "isError">> {
  const refusal = context.subagent && subagentRefusal(tool);
  if (refusal) return { text: refusal, isError: true };
  const { text, notices, isError, image, batch } = await callTool(tool, input, context);
  if (context.signal?.aborted) batch?.release();
  else if (batch) await promptly(batch.confirm());
  return { text: [text, ...notices].join("\n"), image, isError };
}
