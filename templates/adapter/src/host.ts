/** The model's answer to one request. */
export interface ModelResponse {
  id: string;
  model: string;
  /** `prompt_tokens` includes the cached ones. */
  usage: { prompt_tokens: number; completion_tokens: number; prompt_tokens_details: { cached_tokens: number } };
  message: { content: string | null; tool_calls?: { function: { name: string; arguments: string } }[] };
}

/** What Tiny gives a plugin. */
export interface Tiny {
  /** The same again after `--continue`. */
  readonly sessionId: string;
  /** False for `--print`, which answers one prompt and exits. */
  readonly interactive: boolean;
  addTool(tool: {
    name: string;
    description: string;
    parameters: object;
    run(input: unknown, signal: AbortSignal): Promise<string>;
  }): void;
  /** Adds text to the next model request, and starts a turn if none is running. */
  queue(text: string): void;
  /** Stops the turn and its command, as Esc does. */
  abort(): void;
  on(event: "status", listener: (status: "idle" | "busy") => void): void;
  /** Text has entered the conversation. */
  on(event: "message", listener: (text: string) => void): void;
  /** Queued text, or the person's, is about to go to the model. */
  on(event: "input", listener: (text: string) => void): void;
  on(event: "response", listener: (response: ModelResponse) => void): void;
  /** A turn has ended, with the model's last message or with what went wrong. The status `idle` follows. */
  on(event: "answer" | "error", listener: (text: string) => void): void;
  /** The person sent a prompt, pressed Esc (which empties the queue), or is leaving. Tiny waits for the listener. */
  on(event: "prompt" | "interrupt" | "exit", listener: () => void | Promise<void>): void;
}
