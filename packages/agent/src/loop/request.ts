import { messageOf } from "@bridge-harness/core";
import { turnFailed } from "@bridge-harness/headless";
import { APICallError, type FinishReason, jsonSchema, type ModelMessage, streamText, tool } from "ai";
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
}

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
    model: await model.load(),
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
    if (part.type === "error") throw turnFailed(model.provider, describe(part.error));
  }
  signal.throwIfAborted();
  const { inputTokens = 0, outputTokens = 0, inputTokenDetails } = await result.usage;
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  const tokens = { input: inputTokens, output: outputTokens, cacheRead, cacheWrite };
  emit({ type: "usage", provider: model.provider, model: model.id, tokens });
  return {
    text: await result.text,
    messages: (await result.response).messages.filter(({ role }) => role === "assistant"),
    calls: await result.toolCalls,
    finishReason: await result.finishReason,
  };
}

/** Anthropic caches a conversation only up to a mark. The others need none, and ignore it. */
function cached(messages: readonly ModelMessage[]): ModelMessage[] {
  const providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  return messages.map((message, index) => (index === messages.length - 1 ? { ...message, providerOptions } : message));
}

function describe(error: unknown): string {
  const status = APICallError.isInstance(error) && error.statusCode ? `HTTP ${error.statusCode}: ` : "";
  return status + (error instanceof Error ? messageOf(error) : JSON.stringify(error));
}
