import * as z from "zod/mini";
import { anthropicFault, signThinking } from "./anthropic-rules.ts";
import { type Answer, type Dialect, event, roleOf, system, textOf } from "./dialect.ts";
import type { ModelMessage } from "./script.ts";

const Body = z.object({
  model: z.string(),
  stream: z.optional(z.boolean()),
  system: z.optional(z.unknown()),
  messages: z.array(
    z.object({ role: z.string(), content: z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]) }),
  ),
  tools: z.optional(z.array(z.object({ name: z.string() }))),
});

function message({ id, model, text, call, usage, cut, signature }: Answer) {
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(signature ? [{ type: "thinking", thinking: "", signature }] : []),
      ...(text === undefined ? [] : [{ type: "text", text }]),
      ...(call ? [{ type: "tool_use", id: `toolu_${id}`, ...call }] : []),
    ],
    stop_reason: cut ? "max_tokens" : call ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: {
      input_tokens: usage.input - usage.cached - usage.cacheWrite,
      cache_read_input_tokens: usage.cached,
      cache_creation_input_tokens: usage.cacheWrite,
      output_tokens: usage.output,
    },
  };
}

export const anthropic: Dialect = {
  api: "anthropic",
  path: /\/messages$/,
  read(json) {
    const body = Body.parse(json);
    const turns = body.messages.flatMap(({ role, content }): ModelMessage[] =>
      typeof content === "string"
        ? [{ role: roleOf(role), text: content }]
        : content.map((block) => ({ role: block.type === "tool_result" ? "tool" : roleOf(role), text: textOf(block) })),
    );
    return {
      model: body.model,
      stream: body.stream ?? false,
      messages: [...system(body.system), ...turns],
      tools: body.tools?.map((tool) => tool.name) ?? [],
    };
  },
  fault: anthropicFault,
  sign: signThinking,
  whole: message,
  streamed(answer) {
    const { content, stop_reason, usage, ...head } = message(answer);
    const blocks = content.flatMap((block, index) => {
      const [empty, delta] =
        "input" in block
          ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
          : "signature" in block
            ? [{ signature: "" }, { type: "signature_delta", signature: block.signature }]
            : [{ text: "" }, { type: "text_delta", text: block.text }];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...empty } },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    });
    const ending = answer.streamError
      ? [{ type: "error", error: { type: answer.streamError, message: "Scripted error." } }]
      : [{ type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage }, { type: "message_stop" }];
    return [
      {
        type: "message_start",
        message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } },
      },
      ...blocks,
      ...(answer.broken ? [] : ending),
    ].map(event);
  },
};
