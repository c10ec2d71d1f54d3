import type { Fact } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";

const word = z.optional(z.string());
const figure = z.optional(z.number());
const Message = z.object({
  id: z.string(),
  role: z.string(),
  createdAt: z.number(),
  content: z.array(z.object({ type: z.string(), text: word, toolName: word, input: z.optional(z.unknown()) })),
  modelInfo: z.optional(z.object({ id: z.string(), provider: z.string() })),
  metrics: z.optional(
    z.object({
      inputTokens: z.number(),
      cacheReadTokens: figure,
      cacheWriteTokens: figure,
      outputTokens: z.number(),
      reasoningTokenCount: figure,
      cost: figure,
    }),
  ),
});
const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("assistant-message"), message: Message }),
  // No event tells of a typed prompt, but it ends the conversation that the next request sends.
  z.object({ type: z.literal("turn-started"), snapshot: z.object({ messages: z.array(z.unknown()) }) }),
]);

/** More than come between two answers. */
const latestMessages = 5;

export function factsIn(json: unknown): Fact[] {
  const { data: event } = Event.safeParse(json);
  if (!event) return [];
  if (event.type === "assistant-message") return [...stepsOf(event.message), ...requestOf(event.message)];
  const latest = event.snapshot.messages.slice(-latestMessages).flatMap((each) => Message.safeParse(each).data ?? []);
  const unanswered = latest.slice(latest.findLastIndex(({ role }) => role === "assistant") + 1);
  return unanswered.filter(({ role }) => role === "user").flatMap(stepsOf);
}

function stepsOf({ id, role, content }: z.infer<typeof Message>): Fact[] {
  const at = Date.now();
  return content.flatMap(({ type, text = "", toolName = "", input }, index): Fact[] => {
    if (type === "tool-call") return [{ type: "tool", at, name: toolName, input }];
    const typed = text.replace(/^<user_input[^>]*>|<\/user_input>$/g, "");
    return type === "text"
      ? [{ type: role === "user" ? "prompt" : "words", id: `${id}/${index}`, at, text: typed }]
      : [];
  });
}

function requestOf({ id, createdAt: at, modelInfo, metrics }: z.infer<typeof Message>): Fact[] {
  if (!metrics) return [];
  const { inputTokens, cacheReadTokens: cachedTokens, cacheWriteTokens, cost: dollars } = metrics;
  const outputTokens = metrics.outputTokens + (metrics.reasoningTokenCount ?? 0);
  const figures = { inputTokens, cachedTokens, cacheWriteTokens, outputTokens, dollars };
  return [{ type: "request", id: `${id}@${at}`, at, model: modelInfo?.id, provider: modelInfo?.provider, ...figures }];
}
