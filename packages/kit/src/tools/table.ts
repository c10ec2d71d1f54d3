import { BridgeError, messageOf } from "@bridge-harness/core";
import { countdown, quote } from "@bridge-harness/system";
import { joinRoom, leaveRoom, listAgents, setName, useBridge, whoami, whoIsIn } from "./directory.ts";
import { ask, read, send } from "./mail.ts";
import { defaultMinutes, reserve } from "./reserve.ts";
import { spawn, stop } from "./spawn.ts";
import { task } from "./task.ts";
import { type Tool, type ToolContext, type ToolOutput, waitMs } from "./tool.ts";

/** Every tool, defined once for all hosts. */
export const tools: readonly Tool[] = [
  send,
  read,
  ask,
  task,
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

/** A slow broker can hold a call past its longest wait. This much later, the host may no longer be listening. */
const lateMs = 4000;

/** Never rejects: a failure is a result that gives the cause. */
export async function callTool(
  name: string,
  input: unknown,
  context: ToolContext,
  offered: readonly Tool[] = tools,
): Promise<ToolResult> {
  const notices = (): string[] => context.agent.takeNotices().map((notice) => `[bridge-harness] ${notice}`);
  try {
    const tool = offered.find((candidate) => candidate.name === name);
    if (!tool) {
      throw new BridgeError(
        "UNKNOWN_TOOL",
        `no tool ${quote(name)}. Use ${offered.map((each) => each.name).join(", ")}.`,
      );
    }
    const left = countdown(waitMs(Infinity, context) + lateMs);
    const output = await tool.run(withoutFillers(tool, input), context);
    if (typeof output !== "string" && output.batch && left() < 0) {
      output.batch.release();
      return { text: "Mail has come, too late for this call. Call read.", isError: false, notices: [] };
    }
    return { ...(typeof output === "string" ? { text: output } : output), isError: false, notices: notices() };
  } catch (error) {
    return { text: messageOf(error), isError: true, notices: notices() };
  }
}

/** Where all tools are actions of one, some models fill in the other actions' arguments with defaults. */
function withoutFillers(tool: Tool, input: unknown): object {
  const takes = ({ inputSchema }: Tool, key: string): boolean => Object.hasOwn(inputSchema.properties, key);
  const isDefault = (key: string, value: unknown): boolean => {
    // A question always wakes, so there `wake: false` asks for something that cannot be done.
    if (key === "wake") return value === true || (value === false && tool !== ask);
    return value === false || value === 0 || (key === "minutes" && value === defaultMinutes);
  };
  const isFiller = (key: string, value: unknown): boolean =>
    isDefault(key, value) && !takes(tool, key) && tools.some((other) => takes(other, key));
  return Object.fromEntries(Object.entries(input ?? {}).filter(([key, value]) => !isFiller(key, value)));
}
