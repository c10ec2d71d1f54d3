import { type FinishReason, jsonSchema, type ModelMessage, streamText, tool } from "ai";
import { bindThinking } from "../model/bound-thinking.ts";
import { Unanswered, withRetries } from "../model/retry.ts";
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

type Requester = Pick<Run, "model" | "signal" | "emit">;

/** Any other ending, or none, is an answer that broke off. */
const knownEndings: readonly FinishReason[] = ["stop", "tool-calls", "length", "content-filter"];

/** One request to the model, repeated if its failure may pass. It runs no tool. */
export function request(
  run: Requester,
  system: string | undefined,
  messages: readonly ModelMessage[],
  tools: readonly AgentTool[] = [],
): Promise<Reply> {
  return withRetries({ ...run, provider: run.model.provider }, () => attempt(run, system, messages, tools));
}

async function attempt(
  { model, signal, emit }: Requester,
  system: string | undefined,
  conversation: readonly ModelMessage[],
  tools: readonly AgentTool[],
): Promise<Reply> {
  // The AI SDK announces its warnings on standard output, which carries the answer or a protocol.
  globalThis.AI_SDK_LOG_WARNINGS ??= false;
  const offered = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const { messages, stamp } = bindThinking([system, offered], conversation);
  const result = streamText({
    model: await model.load(),
    maxRetries: 0,
    system,
    messages: tools.length > 0 ? cached(messages) : messages,
    tools: Object.fromEntries(
      offered.map(({ name, description, inputSchema }) => [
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
  try {
    for await (const part of result.fullStream) {
      if (part.type === "text-delta") emit({ type: "text", text: part.text });
      if (part.type === "reasoning-delta") emit({ type: "thought", text: part.text });
      if (part.type === "error") throw part.error;
    }
  } catch (cause) {
    throw new Unanswered("The request failed.", { cause });
  }
  signal.throwIfAborted();
  const { inputTokens = 0, outputTokens = 0, inputTokenDetails } = await result.usage;
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  const tokens = { input: inputTokens, output: outputTokens, cacheRead, cacheWrite };
  emit({ type: "usage", provider: model.provider, model: model.id, tokens });
  const [finishReason, given] = [await result.finishReason, await result.rawFinishReason];
  // Some servers of open models end a whole answer with `eos`.
  if (!knownEndings.includes(finishReason) && !/^eos(_token)?$/.test(given ?? "")) {
    throw new Unanswered("The answer broke off.", { cause: `its answer broke off with ${given ?? "no stop reason"}` });
  }
  return {
    text: await result.text,
    messages: (await result.response).messages.filter(({ role }) => role === "assistant").map(stamp),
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
