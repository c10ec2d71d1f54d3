// The part of `@github/copilot-sdk/extension` that we use. Copilot CLI supplies the module itself.

/** `agentId` is set on the events of a subagent. */
export type HostEvent = { readonly agentId?: string } & (
  | { readonly type: "user.message"; readonly data: UserMessage }
  | { readonly type: "assistant.message"; readonly data: { content: string; toolRequests?: readonly unknown[] } }
  | { readonly type: "tool.execution_start"; readonly data: ToolStart }
  | { readonly type: "tool.execution_complete"; readonly data: { toolCallId: string } }
  | { readonly type: "session.compaction_complete"; readonly data: { success: boolean } }
  | { readonly type: "session.error"; readonly data: { message: string; statusCode?: number } }
  | { readonly type: "assistant.turn_start" | "assistant.idle" | "abort" | "session.resume" }
);

export interface UserMessage {
  readonly content: string;
  /** Left out, or `user`, for a person's. */
  readonly source?: string;
  readonly isAutopilotContinuation?: boolean;
}

export interface ToolStart {
  readonly toolCallId: string;
  readonly toolName: string;
  readonly arguments?: { readonly path?: unknown };
}

export interface PendingApproval {
  readonly requestId: string;
  readonly request: { readonly kind: string };
}

export interface Session {
  readonly sessionId: string;
  /** The folder of its files. */
  readonly workspacePath?: string;
  readonly capabilities: { readonly ui?: { readonly canvases?: boolean } };
  readonly rpc: {
    readonly permissions: {
      pendingRequests(): Promise<{ readonly items: readonly PendingApproval[] }>;
      /** Only for an extension that joined with `onPermissionRequest`. No success if another answer came first. */
      handlePendingPermissionRequest(answer: {
        requestId: string;
        result: object;
      }): Promise<{ readonly success: boolean }>;
    };
    readonly metadata: { isProcessing(): Promise<{ readonly processing: boolean }> };
  };
  on(listener: (event: HostEvent) => void): void;
  getEvents(): Promise<readonly HostEvent[]>;
  /** `immediate` joins the running turn's next model request. */
  send(message: { prompt: string; source: `agent-${string}` | "system"; mode: "immediate" }): Promise<unknown>;
  /** Stops the turn and its command, and empties the queue. */
  abort(): Promise<void>;
  /** Shows a line to the person, and not to the model. */
  log(text: string, options?: { level: "warning" }): Promise<void>;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly parameters: object;
  readonly defer: "never";
  handler(
    input: unknown,
    call: { readonly signal?: AbortSignal; readonly agentId?: string },
  ): Promise<{
    textResultForLlm: string;
    binaryResultsForLlm?: { type: "image"; mimeType: string; data: string }[];
    resultType: "success" | "failure";
  }>;
}

export type JoinSession = (options: {
  tools: readonly Tool[];
  /** `no-result` leaves the dialog to the person. */
  onPermissionRequest?: () => { kind: "no-result" };
}) => Promise<Session>;
