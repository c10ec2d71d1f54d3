import { basename, join } from "node:path";
import type { RequestUsage } from "@bridge-harness/headless";
import { type Fact, jsonLinesIn, type Transcript } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";

const word = z.optional(z.string());
const tokens = z.catch(z.number(), 0);
const Content = z.union([
  z.string(),
  z.array(z.object({ type: z.string(), text: word, name: word, input: z.optional(z.unknown()) })),
]);
const Answer = z.object({
  id: z.string(),
  model: z.string(),
  content: Content,
  usage: z.object({
    input_tokens: z.number(),
    cache_read_input_tokens: tokens,
    cache_creation_input_tokens: tokens,
    output_tokens: z.number(),
  }),
});
const Hook = z.object({ subagent: z.optional(z.literal("")), transcript: z.string() });
const Line = z.discriminatedUnion("type", [
  z.object({ type: z.literal("assistant"), timestamp: z.string(), message: Answer }),
  z.object({
    type: z.literal("user"),
    timestamp: z.string(),
    message: z.object({ content: Content }),
    isMeta: z.optional(z.boolean()),
    isCompactSummary: z.optional(z.boolean()),
    origin: z.optional(z.unknown()),
  }),
  // What arrives in mid-turn.
  z.object({ type: z.literal("attachment"), timestamp: z.string(), attachment: z.object({ prompt: Content }) }),
]);

/** `file` is a hook's `transcript_path`. */
export function transcriptAt(file: string, since?: number): Transcript {
  const subagents = join(file.replace(/\.jsonl$/, ""), "subagents");
  return {
    id: basename(file),
    since,
    file: () => file,
    subagents: () => jsonLinesIn(subagents, { recursive: true }),
    read,
  };
}

/** By one of the main conversation's hooks. */
export function transcriptNamedIn(hookInput: unknown): string | undefined {
  return Hook.safeParse(hookInput).data?.transcript;
}

/** The request behind a message. Each block of its content has a line of its own, with the figures so far. */
export function requestOf(message: unknown): (RequestUsage & { readonly id: string }) | undefined {
  const { data } = Answer.safeParse(message);
  // Claude Code writes an error as a message from a model of this name.
  if (!data || data.model === "<synthetic>") return undefined;
  const { id, model, usage } = data;
  const { cache_read_input_tokens: cachedTokens, cache_creation_input_tokens: cacheWriteTokens } = usage;
  const inputTokens = usage.input_tokens + cachedTokens + cacheWriteTokens;
  return {
    id,
    model,
    inputTokens,
    cachedTokens,
    cacheWriteTokens,
    outputTokens: usage.output_tokens,
  };
}

function read(json: unknown): Fact[] {
  const { data: line } = Line.safeParse(json);
  if (!line) return [];
  const at = Date.parse(line.timestamp);
  if (line.type === "attachment") return stepsOf(line.attachment.prompt, "prompt", at);
  if (line.type === "user") {
    const isOwnNote = line.isCompactSummary || (line.isMeta && !line.origin);
    return isOwnNote ? [] : stepsOf(line.message.content, "prompt", at);
  }
  const request = requestOf(line.message);
  return [
    ...stepsOf(line.message.content, "words", at),
    ...(request ? [{ type: "request" as const, at, ...request }] : []),
  ];
}

function stepsOf(content: z.infer<typeof Content>, type: "prompt" | "words", at: number): Fact[] {
  if (typeof content === "string") return [{ type, at, text: content }];
  return content.flatMap(({ type: kind, text, name, input }): Fact[] => {
    if (kind === "text" && text) return [{ type, at, text }];
    return name ? [{ type: "tool", at, name, input }] : [];
  });
}
