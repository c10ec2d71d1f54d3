import type { TurnTool } from "@bridge-harness/headless";
import * as z from "zod/mini";
import type { Need } from "../permissions/needs.ts";

export interface CallContext {
  readonly signal: AbortSignal;
  /** Puts an image before the model. Its `data` is base64. */
  show(image: { mimeType: string; data: string }): void;
  /** A line for the person to see while the call runs. */
  progress(line: string): void;
}

/** A call that has been understood, and has done nothing yet. */
export interface Call {
  /** The question, if the person has to be asked. */
  readonly question?: string;
  /** What it acts on, in full. Default: its input. */
  readonly detail?: string;
  readonly needs: readonly Need[];
  /** Its name and input as Claude Code's hooks know them, where those differ. */
  readonly forHooks?: { readonly name: string; readonly input: Record<string, unknown> };
  /** The change that it would make. */
  diff?(): Promise<string>;
  run(context: CallContext): Promise<string>;
}

export interface AgentTool extends Omit<TurnTool, "call"> {
  /** The name by which rules, hooks and a subagent's list of tools refer to it. */
  readonly ruleName: string;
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
    prepare: (input) => ({
      needs: [{ tool: ruleName, effect }, ...moreNeeds(input)],
      run: ({ signal, show }) => call(input, signal, show),
    }),
  };
}
