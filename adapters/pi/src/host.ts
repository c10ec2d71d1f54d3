// The part of the extension API that we use. Pi and omp each publish their own types, and neither is a dependency.

export interface Context {
  readonly mode: string;
  readonly cwd: string;
  readonly hasUI: boolean;
  readonly model: unknown;
  /** The running turn's, in Pi. */
  readonly signal?: AbortSignal;
  readonly sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  readonly ui: {
    setStatus(key: string, text: string | undefined): void;
    confirm(title: string, message: string, options?: { signal?: AbortSignal }): Promise<boolean>;
  };
  isIdle(): boolean;
  /** As Esc does. */
  abort(): void | Promise<void>;
}

export interface CustomMessage {
  readonly customType: string;
  readonly content: string;
  readonly display: boolean;
  readonly details: object;
}

export interface SessionMessage {
  readonly role: string;
  readonly customType?: string;
  readonly content?: string | readonly { readonly type: string; readonly text?: string }[];
  readonly details?: unknown;
  readonly stopReason?: string;
  readonly errorMessage?: string;
}

interface Events {
  session_start: { reason?: string };
  session_shutdown: { reason?: string };
  input: { source: string };
  before_agent_start: { messageType?: string };
  agent_start: object;
  agent_end: { messages: readonly SessionMessage[]; willContinue?: boolean };
  message_end: { message: SessionMessage };
  tool_call: { toolName: string; input: Record<string, unknown> };
  tool_execution_start: { toolName: string };
  tool_execution_end: { toolName: string };
  session_compact: { willRetry?: boolean };
  after_provider_response: { status: number; headers: Readonly<Record<string, string | undefined>> };
  // Pi only.
  agent_settled: { aborted?: boolean };
  session_before_compact: object;
  session_before_tree: object;
  ui_prompt_start: object;
  ui_prompt_end: object;
  // omp only.
  session_switch: { reason: string };
  session_branch: object;
  "session.compacting": object;
  tool_approval_requested: object;
  tool_approval_resolved: object;
}

export interface Tool {
  readonly name: string;
  readonly label: string;
  readonly description: string;
  readonly parameters: object;
  /** omp only. */
  readonly loadMode: "essential";
  readonly approval: "read";
  execute(
    callId: string,
    input: Record<string, unknown>,
    signal: AbortSignal | undefined,
    onUpdate: unknown,
    context: Context,
  ): Promise<{
    content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
    details: object;
  }>;
}

export interface ExtensionApi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  registerFlag(name: string, options: { description: string; type: "boolean" | "string" }): void;
  getFlag(name: string): unknown;
  registerTool(tool: Tool): void;
  sendMessage(message: CustomMessage, options: { triggerTurn: boolean; deliverAs: "steer" | "aside" }): void;
  readonly events: {
    emit(channel: string, data: unknown): void;
    on(channel: string, handler: (data: unknown) => void): void;
  };
}

export function hostOf(api: ExtensionApi): "pi" | "omp" {
  return "zod" in api ? "omp" : "pi";
}

/** Marks our messages and status line. */
export const tag = "bridge-harness";
export const gateFlag = "bridge-gate";
export const offFlag = "no-bridge";
export const offLine = "bridge: off";
