import { basename } from "node:path";
import type { Fact, Transcript } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";

const word = z.optional(z.string());
const Part = z.object({
  text: word,
  thought: z.optional(z.boolean()),
  functionCall: z.optional(z.object({ name: z.string(), args: z.optional(z.unknown()) })),
});
/** There is one for every request, also for a subagent's and for a summary. */
const Response = z.object({
  "event.name": z.literal("qwen-code.api_response"),
  model: z.string(),
  input_token_count: z.number(),
  cached_content_token_count: z.number(),
  output_token_count: z.number(),
  total_token_count: z.number(),
});
const head = { uuid: z.string(), timestamp: z.string() };
const Line = z.discriminatedUnion("type", [
  z.object({ ...head, type: z.enum(["user", "assistant"]), message: z.object({ parts: z.array(Part) }) }),
  z.object({ ...head, type: z.literal("system"), systemPayload: z.object({ uiEvent: Response }) }),
]);

/** `file` is a hook's `transcript_path`. */
export function transcriptAt(file: string): Transcript {
  return { id: basename(file), file: () => file, read };
}

function read(json: unknown): Fact[] {
  const { data: line } = Line.safeParse(json);
  if (!line) return [];
  const at = Date.parse(line.timestamp);
  if (line.type === "system") {
    const { model, input_token_count: inputTokens, ...event } = line.systemPayload.uiEvent;
    // Whether the output includes thinking depends on the provider. The total always does.
    const outputTokens = Math.max(event.output_token_count, event.total_token_count - inputTokens);
    const cachedTokens = event.cached_content_token_count;
    return [{ type: "request", id: line.uuid, at, model, inputTokens, cachedTokens, outputTokens }];
  }
  const { parts } = line.message;
  const text = parts.flatMap(({ text, thought }) => (text && !thought ? [text] : [])).join("\n");
  const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
  return [
    { type: line.type === "user" ? "prompt" : "words", at, text },
    ...calls.map(({ name, args }): Fact => ({ type: "tool", at, name, input: args })),
  ];
}
