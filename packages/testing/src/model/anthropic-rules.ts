import { createHash } from "node:crypto";
import * as z from "zod/mini";
import type { ModelRequest } from "./script.ts";

const id = z.optional(z.string());
const Block = z.looseObject({ type: z.string(), id, tool_use_id: id, signature: id, text: id });
const Body = z.object({
  system: z.optional(z.unknown()),
  tools: z.optional(z.unknown()),
  messages: z.array(z.object({ role: z.string(), content: z.union([z.string(), z.array(Block)]) })),
});
type Body = z.infer<typeof Body>;

/** The models whose thinking is bound to the system prompt, the tools and the messages before it. */
const binding = /claude-(\w+-5-5|fable-5-[12])/;

export function signThinking({ model, body }: ModelRequest): string | undefined {
  return binding.test(model) ? signatureAfter(Body.parse(body)) : undefined;
}

export function anthropicFault({ model, body }: ModelRequest): string | undefined {
  const { messages, ...head } = Body.parse(body);
  const blocksAt = (index: number) => {
    const content = messages[index]?.content ?? [];
    return typeof content === "string" ? [{ type: "text", text: content }] : content;
  };
  for (const index of messages.keys()) {
    const blocks: z.infer<typeof Block>[] = blocksAt(index);
    const next: z.infer<typeof Block>[] = blocksAt(index + 1);
    if (blocks.length === 0 || blocks.some(({ text }) => text === "")) return `messages.${index} has empty content.`;
    for (const { type, id, signature } of blocks) {
      if (type === "tool_use" && !next.some(({ tool_use_id }) => tool_use_id === id)) {
        return `messages.${index}: the tool_use ${id} has no tool_result in the next message.`;
      }
      if (type !== "thinking" || !binding.test(model)) continue;
      if (signature !== signatureAfter({ ...head, messages: messages.slice(0, index) })) {
        return `messages.${index}: invalid signature in thinking block. The block is bound to a different conversation.`;
      }
    }
  }
  return undefined;
}

/** The marks for the cache may move from one request to the next. */
function signatureAfter({ system, tools, messages }: Body): string {
  const prefix = JSON.stringify([system, tools, messages], (key, value) =>
    key === "cache_control" ? undefined : value,
  );
  return createHash("sha256").update(prefix).digest("base64");
}
