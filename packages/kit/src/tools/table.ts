import { BridgeError, messageOf, quote } from "@bridge-harness/core";
import { joinRoom, leaveRoom, listAgents, setName, useBridge, whoami, whoIsIn } from "./directory.ts";
import { ask, read, send } from "./mail.ts";
import { reserve } from "./reserve.ts";
import { spawn, stop } from "./spawn.ts";
import type { Tool, ToolContext, ToolOutput } from "./tool.ts";

/** Every tool, defined once for all hosts. */
export const tools: readonly Tool[] = [
  send,
  read,
  ask,
  listAgents,
  whoami,
  setName,
  joinRoom,
  leaveRoom,
  whoIsIn,
  useBridge,
  reserve,
  spawn,
  stop,
];

export interface ToolResult extends ToolOutput {
  readonly isError: boolean;
  /** What the agent had yet to be told, such as that its id was taken. Show these with the text. */
  readonly notices: readonly string[];
}

/** Never rejects: a failure is a result that gives the cause. */
export async function callTool(name: string, input: unknown, context: ToolContext): Promise<ToolResult> {
  const notices = (): string[] => context.agent.takeNotices().map((notice) => `[bridge-harness] ${notice}`);
  try {
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool) {
      throw new BridgeError(
        "UNKNOWN_TOOL",
        `no tool ${quote(name)}. Use ${tools.map((each) => each.name).join(", ")}.`,
      );
    }
    const output = await tool.run(input, context);
    return { ...(typeof output === "string" ? { text: output } : output), isError: false, notices: notices() };
  } catch (error) {
    return { text: messageOf(error), isError: true, notices: notices() };
  }
}
