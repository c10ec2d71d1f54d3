import * as z from "zod/mini";
import { type Answer, type Dialect, event, roleOf, system, textOf } from "./dialect.ts";
import { geminiFault } from "./gemini-rules.ts";
import type { ModelMessage } from "./script.ts";

const Body = z.object({
  systemInstruction: z.optional(z.unknown()),
  contents: z.array(z.object({ role: z.optional(z.string()), parts: z.array(z.looseObject({})) })),
  tools: z.optional(z.array(z.object({ functionDeclarations: z.optional(z.array(z.object({ name: z.string() }))) }))),
});

const path = /\/models\/(.+):(streamG|g)enerateContent$/;

function response({ id, model, text, call, usage, cut, broken }: Answer) {
  const finishReason = broken ? "MALFORMED_FUNCTION_CALL" : cut ? "MAX_TOKENS" : "STOP";
  const parts = [
    ...(text === undefined ? [] : [{ text }]),
    ...(call ? [{ functionCall: { name: call.name, args: call.input } }] : []),
  ];
  return {
    responseId: id,
    modelVersion: model,
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
    usageMetadata: {
      promptTokenCount: usage.input,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output - usage.thinking,
      thoughtsTokenCount: usage.thinking,
      totalTokenCount: usage.input + usage.output,
    },
  };
}

export const gemini: Dialect = {
  api: "gemini",
  path,
  read(json, requested) {
    const body = Body.parse(json);
    const turns = body.contents.flatMap(({ role, parts }) =>
      parts.map((part): ModelMessage => ({ role: part.functionResponse ? "tool" : roleOf(role), text: textOf(part) })),
    );
    return {
      model: path.exec(requested)?.[1] ?? "",
      stream: requested.endsWith(":streamGenerateContent"),
      messages: [...system(body.systemInstruction), ...turns],
      tools: body.tools?.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name) ?? [],
    };
  },
  fault: geminiFault,
  whole: response,
  streamed: (answer) => [event(response(answer))],
};
