import * as z from "zod/mini";
import { type Answer, type Dialect, event, roleOf, system, textOf } from "./dialect.ts";
import type { ModelMessage } from "./script.ts";

const Tool = z.object({
  type: z.string(),
  name: z.optional(z.string()),
  tools: z.optional(z.array(z.object({ name: z.string() }))),
});
const Item = z.looseObject({
  type: z.optional(z.string()),
  role: z.optional(z.string()),
  tools: z.optional(z.array(Tool)),
});
const Body = z.object({
  model: z.string(),
  stream: z.optional(z.boolean()),
  instructions: z.nullish(z.string()),
  input: z.union([z.string(), z.array(Item)]),
  tools: z.nullish(z.array(Tool)),
});

function speaker({ type = "message", role }: z.infer<typeof Item>): ModelMessage["role"] {
  if (type.endsWith("_output")) return "tool";
  return type.endsWith("_call") || type === "reasoning" ? "assistant" : roleOf(role);
}

function response({ id, model, text, call, usage, cut }: Answer) {
  const [name, namespace] = call?.name.split(".").reverse() ?? [];
  const said = { type: "message", id: `msg_${id}`, role: "assistant", status: "completed" };
  const called = { type: "function_call", id: `fc_${id}`, call_id: `call_${id}`, status: "completed", name, namespace };
  return {
    id: `resp_${id}`,
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    status: cut ? "incomplete" : "completed",
    ...(cut && { incomplete_details: { reason: "max_output_tokens" } }),
    model,
    output: [
      ...(text === undefined ? [] : [{ ...said, content: [{ type: "output_text", text, annotations: [] }] }]),
      ...(call ? [{ ...called, arguments: JSON.stringify(call.input) }] : []),
    ],
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: usage.thinking },
      total_tokens: usage.input + usage.output,
    },
  };
}

export const openaiResponses: Dialect = {
  api: "openai-responses",
  path: /\/responses$/,
  read(json) {
    const body = Body.parse(json);
    const items: z.infer<typeof Item>[] = typeof body.input === "string" ? [{ content: body.input }] : body.input;
    return {
      model: body.model,
      stream: body.stream ?? false,
      messages: [...system(body.instructions), ...items.map((item) => ({ role: speaker(item), text: textOf(item) }))],
      tools: [body, ...items]
        .flatMap(({ tools }) => tools ?? [])
        .flatMap(({ type, name = type, tools }) => tools?.map((tool) => `${name}.${tool.name}`) ?? name),
    };
  },
  whole: response,
  streamed(answer) {
    const done = response(answer);
    const items = done.output.flatMap((item, output_index) => {
      const place = { item_id: item.id, output_index };
      const [empty, delta] =
        "content" in item
          ? [{ content: [] }, { type: "response.output_text.delta", content_index: 0, delta: answer.text }]
          : [{ arguments: "" }, { type: "response.function_call_arguments.delta", delta: item.arguments }];
      return [
        { type: "response.output_item.added", output_index, item: { ...item, ...empty, status: "in_progress" } },
        { ...place, ...delta },
        { type: "response.output_item.done", output_index, item },
      ];
    });
    return [
      { type: "response.created", response: { ...done, status: "in_progress", output: [], usage: null } },
      ...items,
      ...(answer.broken ? [] : [{ type: `response.${done.status}`, response: done }]),
    ].map((data, sequence_number) => event({ ...data, sequence_number }));
  },
};
