import * as z from "zod/mini";

export const editTools: readonly string[] = ["write_file", "replace"];
/** A subagent's hooks look just like its parent's. They are known only by coming while this tool runs. */
export const subagentTool = "invoke_agent";
/** Patterns for the other tools that a dialog can be about. Of our own, only spawning asks. */
export const askingTools: readonly string[] = [
  "run_shell_command",
  "ask_user",
  "mcp_(?!bridge).*",
  "mcp_.*_spawn_agent",
];

/** What a hook is given, as far as we use it. */
export interface HookEvent {
  readonly hook_event_name: string;
  readonly session_id: string;
  readonly transcript_path: string;
  readonly cwd: string;
  readonly source?: string;
  readonly prompt?: string;
  readonly prompt_response?: string;
  readonly tool_name?: string;
  readonly tool_input?: Readonly<Record<string, unknown>>;
  /** What a dialog asks. */
  readonly details?: unknown;
}

export interface HookAnswer {
  readonly decision?: "deny";
  readonly reason?: string;
  /** Shown to the person. */
  readonly systemMessage?: string;
  readonly hookSpecificOutput?: { readonly additionalContext: string };
}

const schema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  transcript_path: z.string(),
  cwd: z.string(),
  source: z.optional(z.string()),
  prompt: z.optional(z.string()),
  prompt_response: z.optional(z.string()),
  tool_name: z.optional(z.string()),
  tool_input: z.optional(z.record(z.string(), z.unknown())),
  details: z.optional(z.unknown()),
});

export function parseHookEvent(json: string): HookEvent {
  return schema.parse(JSON.parse(json));
}
