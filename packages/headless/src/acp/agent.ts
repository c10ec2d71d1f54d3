import type { Environment, RequestUsage } from "../backend.ts";

/** A program that serves the Agent Client Protocol on its standard input and output. */
export interface AcpAgent {
  /** As typed after `--host`. */
  readonly name: string;
  /** How errors name it. Default: its program. */
  readonly title?: string;
  readonly command: readonly string[];
  /** How a person logs in, as the end of a sentence: "run `tiny login`". */
  readonly login?: string;
  /** What it is started with at every level. */
  settings?(start: AcpStart): AcpSettings;
  /**
   * What it is also started with below `full`: each tool of its own must then be off, or ask before it runs.
   * An agent without this is offered only at `full`.
   */
  confined?(start: AcpStart): AcpSettings;
  /** `settings` gives it our MCP server, so the session does not. */
  readonly serverInSettings?: boolean;
  /** What to add to that server's entry in `mcpFile`. */
  readonly mcpEntry?: Readonly<Record<string, unknown>>;
  /** It would ask its model before its MCP servers have started, so the prompt waits for ours. */
  readonly startsServersLate?: boolean;
  /** Matches a piece of text that the program adds to its model's answer. */
  readonly notice?: RegExp;
  /** Matches a piece of text that stands for a failed turn. Its first group is the cause. */
  readonly failure?: RegExp;
  /** For an agent that puts each request's `usage` in an update's `_meta`: its name there. */
  readonly usageInMeta?: string;
  /** For an agent that reports no usage: every request of the session so far, from its own records. */
  requestsOf?(session: string, env: Environment): readonly RequestUsage[];
  /** How long it may take to open a session. Default: 120. */
  readonly startSeconds?: number;
  readonly caveats?: readonly string[];
}

export interface AcpStart {
  readonly env: Environment;
  readonly model?: string;
  /** The name of the MCP server with our tools. */
  readonly server: string;
  /** What starts it. Absent if the turn has no tools. */
  readonly mcp?: { readonly command: string; readonly args: readonly string[]; readonly env: Record<string, string> };
  /** How long one of its tools may take. */
  readonly longestCallMs: number;
  /** A JSON file with `mcpServers`, which holds that server if the turn has tools. */
  readonly mcpFile: string;
}

export interface AcpSettings {
  readonly args?: readonly string[];
  readonly env?: Environment;
  /** The model to choose in the session, in place of the turn's. False if `args` have chosen it. */
  readonly model?: string | false;
}

export function titleOf({ title, command: [program = ""] }: AcpAgent): string {
  return title ?? program;
}
