import type { TurnTool } from "@bridge-harness/headless";
import type { DialogRequest } from "@bridge-harness/kit";
import * as z from "zod/mini";
import type { Definition } from "../config/definitions.ts";
import type { Access } from "../permissions/modes.ts";
import type { Need } from "../permissions/needs.ts";

export interface CallContext {
  readonly signal: AbortSignal;
  /** Puts an image before the model. Its `data` is base64. */
  show(image: { mimeType: string; data: string }): void;
  /** A line for the person to see while the call runs. */
  progress(line: string): void;
  /** Puts the caller under the guards of a skill. */
  adopt(skill: Definition): void;
}

/** A call that has been understood, and has done nothing yet. */
export interface Call {
  /** The question, if the person has to be asked. */
  readonly question?: string;
  /** What it acts on, in full. Default: its input. */
  readonly detail?: string;
  /** How a person who is not at the terminal is shown it. Default: its diff, or its input. */
  readonly shown?: DialogRequest;
  readonly needs: readonly Need[];
  /** The file that it reads or changes. */
  readonly file?: string;
  /** Its name, its input and its result as Claude Code's hooks know them, where those differ. */
  readonly forHooks?: {
    readonly name?: string;
    /** An earlier name, which matchers still use. */
    readonly formerName?: string;
    readonly input?: Record<string, unknown>;
    response?(text: string): object;
  };
  /** The change that it would make. */
  diff?(): Promise<string>;
  run(context: CallContext): Promise<string>;
}

export interface AgentTool extends Omit<TurnTool, "call"> {
  /** The name by which rules, hooks and a subagent's list of tools refer to it. */
  readonly ruleName: string;
  /** It may change something outside the workspace. */
  readonly acts?: boolean;
  prepare(input: unknown): Call;
  /** The reverse of `forHooks`, for a hook that rewrites the input. */
  fromHooks?(input: Record<string, unknown>): Record<string, unknown>;
}

export function defineTool<Schema extends z.ZodMiniType>(
  tool: Omit<AgentTool, "inputSchema" | "prepare"> & { input: Schema; prepare(input: z.infer<Schema>): Call },
): AgentTool {
  return {
    ...tool,
    inputSchema: z.toJSONSchema(tool.input, { target: "draft-7" }),
    prepare(input) {
      // Models often write null for an argument that they mean to leave out.
      const given = Object.entries(input ?? {}).filter(([, value]) => value !== null);
      const parsed = tool.input.safeParse(Object.fromEntries(given));
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
      return tool.prepare(parsed.data);
    },
  };
}

/** A tool of the bridge, an MCP server or a plugin, which checks its own input. */
export function lentTool(
  { call, ...tool }: TurnTool,
  effect: Need["effect"],
  ruleName: string = tool.name,
  moreNeeds: (input: unknown) => Need[] = () => [],
): AgentTool {
  return {
    ...tool,
    ruleName,
    acts: effect === "act",
    prepare: (input) => ({
      needs: [{ tool: ruleName, effect }, ...moreNeeds(input)],
      run: ({ signal, show }) => call(input, signal, show),
    }),
  };
}

/** No level confines a server's or a plugin's tools, so `read` has only those that declare themselves read-only. */
export function offeredAt(access: Access, tools: readonly AgentTool[]): AgentTool[] {
  return tools.filter(({ acts }) => !acts || access !== "read");
}
