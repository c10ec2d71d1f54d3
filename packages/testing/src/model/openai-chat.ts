import * as z from "zod/mini";
import { type Answer, type Dialect, event, roleOf, textOf } from "./dialect.ts";

const Body = z.object({
  model: z.string(),
  stream: z.optional(z.boolean()),
  messages: z.array(z.looseObject({ role: z.string() })),
  tools: z.optional(z.array(z.object({ function: z.object({ name: z.string() }) }))),
});

function parts({ id, model, text, call, usage, cut }: Answer) {
  const invocation = call && { name: call.name, arguments: JSON.stringify(call.input) };
  return {
    head: { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model },
    message: {
      role: "assistant",
      content: text ?? null,
      tool_calls: invocation && [{ index: 0, id: `call_${id}`, type: "function", function: invocation }],
    },
    finish_reason: cut ? "length" : call ? "tool_calls" : "stop",
    usage: {
      prompt_tokens: usage.input,
      prompt_tokens_details: { cached_tokens: usage.cached },
      completion_tokens: usage.output,
      completion_tokens_details: { reasoning_tokens: usage.thinking },
      total_tokens: usage.input + usage.output,
    },
  };
}

export const openaiChat: Dialect = {
  api: "openai-chat",
  path: /\/chat\/completions$/,
  read(json) {
    const body = Body.parse(json);
    return {
      model: body.model,
      stream: body.stream ?? false,
      messages: body.messages.map((message) => ({ role: roleOf(message.role), text: textOf(message) })),
      tools: body.tools?.map((tool) => tool.function.name) ?? [],
    };
  },
  whole(answer) {
    const { head, message, finish_reason, usage } = parts(answer);
    return { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage };
  },
  streamed(answer) {
    const { head, message, finish_reason, usage } = parts(answer);
    const chunks = [
      { choices: [{ index: 0, delta: message, finish_reason: null }] },
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      { choices: [], usage },
    ].slice(0, answer.broken ? 1 : undefined);
    return [
      ...chunks.map((chunk) => event({ ...head, object: "chat.completion.chunk", ...chunk })),
      "data: [DONE]\n\n",
    ];
  },
};
