import { basename, dirname, join } from "node:path";
import { type Fact, jsonLinesIn, type Transcript } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";

const tokens = z.catch(z.number(), 0);
/** A message is written again, under the same id, whenever it changes. */
const Message = z.object({
  id: z.string(),
  timestamp: z.string(),
  type: z.enum(["user", "gemini"]),
  content: z.union([z.string(), z.array(z.object({ text: z.optional(z.string()) }))]),
  toolCalls: z.optional(z.array(z.object({ id: z.string(), name: z.string(), args: z.unknown() }))),
  model: z.optional(z.string()),
  tokens: z.nullish(z.object({ input: z.number(), output: tokens, cached: tokens, thoughts: tokens, tool: tokens })),
});

/** `file` is a hook's `transcript_path`. */
export function transcriptAt(file: string, session: string): Transcript {
  return {
    id: basename(file),
    file: () => file,
    subagents: () => jsonLinesIn(join(dirname(file), session), { recursive: true }),
    read,
  };
}

function read(line: unknown): Fact[] {
  const { data } = Message.safeParse(line);
  if (!data) return [];
  const { id, content, toolCalls = [], model, tokens } = data;
  const at = Date.parse(data.timestamp);
  const text = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
  if (data.type === "user") return text.startsWith("<session_context>") ? [] : [{ type: "prompt", id, at, text }];
  // With no model, it is a copy that compression has made.
  if (!model) return [];
  const steps: Fact[] = [
    { type: "words", id, at, text },
    ...toolCalls.map(({ id, name, args }): Fact => ({ type: "tool", id, at, name, input: args })),
  ];
  if (!tokens) return steps;
  const { input, tool, cached: cachedTokens, output, thoughts } = tokens;
  return [
    ...steps,
    { type: "request", id, at, model, inputTokens: input + tool, cachedTokens, outputTokens: output + thoughts },
  ];
}
