// The part of OpenCode 1's plugin API that we use. Its own types are not a dependency.

/** Who answers a prompt. OpenCode's "agent" is a mode, such as `plan`, with its own permissions. */
export interface Choice {
  readonly agent?: string;
  readonly model?: { readonly providerID: string; readonly modelID: string };
  readonly variant?: string;
}

export interface Session {
  readonly id: string;
  readonly parentID?: string;
  readonly agent?: string;
  readonly model?: { readonly providerID: string; readonly id: string; readonly variant?: string };
}

type Call<Request, Result> = (request: Request & { throwOnError: true }) => Promise<{ data: Result }>;
type At = { path: { id: string } };
type Prompt = At & { body: Choice & { noReply?: boolean; parts: { type: "text"; text: string }[] } };

export interface Client {
  readonly _client: { post(request: { url: string; body: object; headers: object }): Promise<{ response: Response }> };
  readonly session: {
    readonly abort: Call<At, unknown>;
    readonly create: Call<{ body: object }, Session>;
    readonly get: Call<At, Session>;
    readonly prompt: Call<Prompt, unknown>;
    readonly promptAsync: Call<Prompt, unknown>;
  };
}

export interface HostError {
  readonly name: string;
  readonly data?: { readonly message?: string; readonly statusCode?: number };
}

export interface MessageInfo {
  readonly id: string;
  readonly sessionID: string;
  readonly role: string;
  readonly time: { readonly completed?: number };
  readonly summary?: unknown;
  readonly error?: HostError;
}

export interface Part {
  readonly id: string;
  readonly sessionID: string;
  readonly messageID: string;
  readonly type: string;
  readonly text?: string;
}

interface AskedPermission {
  readonly id: string;
  readonly sessionID: string;
  readonly permission: string;
  readonly patterns: readonly string[];
  readonly metadata?: unknown;
  readonly tool?: { readonly callID: string };
}

export type HostEvent =
  | { type: "message.updated"; properties: { info: MessageInfo } }
  | { type: "message.part.updated"; properties: { part: Part } }
  | { type: "session.created" | "session.updated"; properties: { info: Session } }
  | {
      type: "session.status";
      properties: { sessionID: string; status: { type: string; message?: string; next?: number } };
    }
  | { type: "session.compacted"; properties: { sessionID: string } }
  | { type: "session.error"; properties: { sessionID?: string; error?: HostError } }
  | { type: "permission.asked"; properties: AskedPermission }
  | { type: "question.asked"; properties: { id: string; sessionID: string } }
  | { type: "permission.replied" | "question.replied" | "question.rejected"; properties: { requestID: string } };

export interface Tool {
  readonly description: string;
  readonly args: object;
  execute(
    input: unknown,
    call: ToolCall,
  ): Promise<string | { output: string; attachments: { type: "file"; mime: string; url: string }[] }>;
}

export interface ToolCall {
  readonly sessionID: string;
  readonly abort: AbortSignal;
  /** Rejects if the person or their settings refuse. */
  ask(request: { permission: string; patterns: string[]; always: string[]; metadata: object }): Promise<void>;
}

export interface Hooks {
  tool?: Record<string, Tool>;
  config?(config: { permission?: Record<string, unknown> }): Promise<void>;
  event?(input: { event: HostEvent }): Promise<void>;
  dispose?(): Promise<void>;
  "chat.message"?(input: { sessionID: string }, output: { parts: { text?: string }[] }): Promise<void>;
  "tool.definition"?(input: { toolID: string }, output: { jsonSchema?: object }): Promise<void>;
  "tool.execute.before"?(input: { callID: string }, output: { args: unknown }): Promise<void>;
  "tool.execute.after"?(
    input: { sessionID: string; tool: string; args?: { filePath?: unknown } },
    output: { output?: string } | undefined,
  ): Promise<void>;
}

export interface ServerInput {
  readonly client: Client;
  readonly directory: string;
}

export interface TuiApi {
  readonly route: {
    readonly current: { name: string; params?: { sessionID?: string } };
    navigate(name: "session", params: { sessionID: string }): void;
  };
  readonly state: { readonly path: { directory: string } };
  readonly ui: { toast(toast: { title: string; message: string; variant: "warning" }): void };
  readonly lifecycle: { onDispose(cleanup: () => void): void };
}
