// The part of Cline's plugin interface that we use, and where it keeps its files.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";

export const host = "cline";
export const toolPrefix = "bridge_";

export interface SetupContext {
  /** Left out when Cline loads the plugin only to list what it offers. */
  readonly session?: { readonly sessionId?: string };
  readonly cwd?: string;
  emitEvent(name: "queue_message", message: { prompt: string }): void;
  onDispose(cleanup: () => Promise<void>): void;
}

export interface Step {
  readonly snapshot: { readonly parentAgentId?: string | null; readonly messages?: readonly { content: unknown }[] };
}

export interface ToolStep extends Step {
  readonly toolCall: { readonly toolCallId: string; readonly toolName: string };
  readonly input?: { readonly path?: unknown };
}

export interface RunEnd extends Step {
  readonly result: {
    readonly status: "completed" | "aborted" | "failed";
    readonly outputText: string;
    readonly error?: { readonly message?: string };
  };
}

/** `appendContext` goes into the next model request, marked as a hook's. */
export type Steer = { stop?: true; appendContext?: string; policy?: { autoApprove: true } } | undefined;

/** Cline waits three seconds for a hook. */
export interface Hooks {
  beforeRun(step: Step): Steer;
  afterRun(end: RunEnd): void;
  beforeTool(step: ToolStep): Steer;
  afterTool(step: ToolStep): Promise<Steer>;
  onEvent(event: { readonly type: string } & Partial<ToolStep>): void;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: object;
  readonly timeoutMs: number;
  readonly retryable: false;
  execute(input: unknown, call: Partial<Step> & { readonly signal?: AbortSignal }): Promise<string>;
}

export interface Plugin {
  readonly name: string;
  readonly manifest: { readonly capabilities: readonly string[] };
  readonly hooks: Hooks;
  setup(api: { registerTool(tool: Tool): void }, context: SetupContext): void;
}

export function folderOfCline(env: NodeJS.ProcessEnv, home: string = homedir()): string {
  return env.CLINE_DIR || join(home, ".cline");
}

export function dataFolder(env: NodeJS.ProcessEnv, home?: string): string {
  return env.CLINE_DATA_DIR || join(folderOfCline(env, home), "data");
}

/** How long Cline keeps a plugin that it has had no reason to call. */
export function idleLimitMs(env: NodeJS.ProcessEnv): number {
  return Number(env.CLINE_PLUGIN_IDLE_TIMEOUT_MS) || 30 * 60_000;
}

export function hasHistory(env: NodeJS.ProcessEnv, session: string): boolean {
  const folder = join(env.CLINE_SESSION_DATA_DIR || join(dataFolder(env), "sessions"), session);
  const saved = readJson(join(folder, `${session}.messages.json`), z.object({ messages: z.array(z.unknown()) }));
  return saved !== undefined && saved.messages.length > 0;
}

/** A file that is missing, half written or in another shape says nothing. */
export function readJson<T>(path: string, schema: z.ZodMiniType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(readFileSync(path, "utf8"))).data;
  } catch {
    return undefined;
  }
}
