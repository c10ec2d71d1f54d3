import type { Fact } from "@bridge-harness/kit/transcript";
import type { ModelResponse } from "./host.ts";

/** What `peek` shows of a response, and what `usage` counts. */
export function factsIn({ id, model, usage, message }: ModelResponse): Fact[] {
  const at = Date.now();
  const words: Fact[] = message.content ? [{ type: "words", at, text: message.content }] : [];
  const calls = (message.tool_calls ?? []).map(
    ({ function: call }): Fact => ({ type: "tool", at, name: call.name, input: JSON.parse(call.arguments) }),
  );
  const tokens = {
    inputTokens: usage.prompt_tokens,
    cachedTokens: usage.prompt_tokens_details.cached_tokens,
    outputTokens: usage.completion_tokens,
  };
  return [...words, ...calls, { type: "request", id, at, model, ...tokens }];
}
