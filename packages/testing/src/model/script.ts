export type ModelApi = "anthropic" | "openai-chat" | "openai-responses" | "gemini";

export interface ModelMessage {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
}

/** One call to the model, the same whichever API carried it. */
export interface ModelRequest {
  api: ModelApi;
  model: string;
  stream: boolean;
  /** The system prompt and the conversation, in order. */
  messages: ModelMessage[];
  /** The text of every message. */
  text: string;
  /** The text that came after the model's last answer: what this request is about. */
  fresh: string;
  /** The tools on offer. One in a namespace is named `namespace.tool`. */
  tools: string[];
  headers: Record<string, string | string[] | undefined>;
  body: unknown;
  /** When it arrived, as `Date.now()`. */
  at: number;
  /** Aborted when the caller hangs up before the answer. */
  signal: AbortSignal;
  /** What its answer reported, once the caller has been sent one. */
  usage?: ModelUsage;
}

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

export interface ModelUsage {
  /** All of it. Each API leaves out of its own figure what its provider does. */
  input: number;
  output: number;
  /** The parts of `input` that were read from the cache and, on Anthropic's API, written to it. */
  cached?: number;
  cacheWrite?: number;
  /** The part of `output` that was thinking. */
  thinking?: number;
}

/** Text, a tool call or both. */
export interface ModelAnswer {
  text?: string;
  call?: ToolCall;
  /** Default: 100 tokens in and 10 out. */
  usage?: ModelUsage;
  /** Such as those that give a subscription's quota. */
  headers?: Record<string, string>;
  /** Ends the answer at the limit on output. */
  cut?: boolean;
  /** Ends a streamed answer badly, in the way that the API has: a lost stop reason, or a malformed call. */
  broken?: boolean;
  /** The type of an error that Anthropic's API sends inside the stream, after the text. */
  streamError?: string;
}

export interface ModelError {
  status: number;
  message?: string;
  headers?: Record<string, string>;
  /** As Google's errors have them, such as a `RetryInfo`. */
  details?: object[];
  /** More fields for the `error` in the body, such as its `type`. */
  error?: object;
}

export type ModelReply = string | ModelAnswer | ModelError;

/** The request stays open for as long as the script's promise does. */
export type ModelScript = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

export interface HeldReply extends Promise<ModelReply> {
  release(reply: ModelReply): void;
}

/** A reply that keeps the model thinking until `release` is called. */
export function hold(): HeldReply {
  let settle: (reply: ModelReply) => void;
  const reply = new Promise<ModelReply>((resolve) => {
    settle = resolve;
  });
  return Object.assign(reply, { release: (value: ModelReply) => settle(value) });
}
