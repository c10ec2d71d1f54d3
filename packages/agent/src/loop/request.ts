import { BridgeError, messageOf } from "@bridge-harness/core";
import { turnFailed } from "@bridge-harness/headless";
import {
  APICallError,
  type FinishReason,
  jsonSchema,
  type LanguageModelMiddleware,
  type ModelMessage,
  RetryError,
  streamText,
  tool,
  wrapLanguageModel,
} from "ai";
import type { Emit } from "../events.ts";
import type { AgentTool } from "../tools/tool.ts";
import type { Run } from "./run.ts";

export interface ToolCall {
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: unknown;
}

export interface Reply {
  readonly text: string;
  /** The model's own, with no result of any call. */
  readonly messages: ModelMessage[];
  readonly calls: readonly ToolCall[];
  readonly finishReason: FinishReason;
  /** A limit or a filter ended it. */
  readonly isCut: boolean;
}

const maxRetries = 2;
/** How providers and local servers say that a conversation does not fit. */
const overflow = /prompt is too long|context.(length|window|size)|exceeds the maximum number of tokens/i;

/** One request to the model. It runs no tool. */
export async function request(
  { model, signal, emit }: Pick<Run, "model" | "signal" | "emit">,
  system: string | undefined,
  messages: readonly ModelMessage[],
  tools: readonly AgentTool[] = [],
): Promise<Reply> {
  // The AI SDK announces its warnings on standard output, which carries the answer or a protocol.
  globalThis.AI_SDK_LOG_WARNINGS ??= false;
  const result = streamText({
    model: wrapLanguageModel({ model: await model.load(), middleware: announcingRetries(emit) }),
    maxRetries,
    system,
    messages: tools.length > 0 ? cached(messages) : [...messages],
    tools: Object.fromEntries(
      tools.map(({ name, description, inputSchema }) => [
        name,
        tool({ description, inputSchema: jsonSchema(inputSchema) }),
      ]),
    ),
    maxOutputTokens: model.maxOutputTokens,
    providerOptions: model.providerOptions,
    abortSignal: signal,
    // Errors are taken from the stream. The default prints them, with the request.
    onError() {},
  });
  for await (const part of result.fullStream) {
    if (part.type === "text-delta") emit({ type: "text", text: part.text });
    if (part.type === "reasoning-delta") emit({ type: "thought", text: part.text });
    if (part.type === "error") throw failure(model.provider, describe(part.error));
  }
  signal.throwIfAborted();
  const { inputTokens = 0, outputTokens = 0, inputTokenDetails } = await result.usage;
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  const tokens = { input: inputTokens, output: outputTokens, cacheRead, cacheWrite };
  emit({ type: "usage", provider: model.provider, model: model.id, tokens });
  const finishReason = await result.finishReason;
  return {
    text: await result.text,
    messages: (await result.response).messages.filter(({ role }) => role === "assistant"),
    calls: await result.toolCalls,
    finishReason,
    isCut: finishReason === "length" || finishReason === "content-filter",
  };
}

/** Anthropic caches a conversation only up to a mark. The others need none, and ignore it. */
function cached(messages: readonly ModelMessage[]): ModelMessage[] {
  const providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  return messages.map((message, index) => (index === messages.length - 1 ? { ...message, providerOptions } : message));
}

/** The AI SDK waits in silence, for as long as a minute if the provider asks it to. */
function announcingRetries(emit: Emit): LanguageModelMiddleware {
  let retries = 0;
  return {
    specificationVersion: "v3",
    wrapStream: ({ doStream }) =>
      Promise.resolve(doStream()).catch((error: unknown) => {
        if (APICallError.isInstance(error) && error.isRetryable && retries++ < maxRetries) {
          emit({ type: "notice", text: `The request failed (${describe(error)}). Waiting to try again.` });
        }
        throw error;
      }),
  };
}

function failure(provider: string, cause: string): BridgeError {
  if (!overflow.test(cause)) return turnFailed(provider, cause);
  const remedy = "Start a new one, as with /clear, and set LLM_CONTEXT_TOKENS well under the model's window.";
  return new BridgeError("TURN_FAILED", `the conversation is too long for the model (${cause}). ${remedy}`);
}

function describe(error: unknown): string {
  if (RetryError.isInstance(error)) return describe(error.lastError);
  const status = APICallError.isInstance(error) && error.statusCode ? `HTTP ${error.statusCode}: ` : "";
  return status + (error instanceof Error ? messageOf(error) : JSON.stringify(error));
}
