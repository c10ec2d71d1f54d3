import type { Fact } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";

const Spending = z.object({
  cost: z.optional(z.number()),
  tokens: z.object({
    input: z.number(),
    output: z.number(),
    reasoning: z.number(),
    cache: z.object({ read: z.number(), write: z.number() }),
  }),
});

/** The request whose figures are in `data`, if any are. OpenCode keeps the cache out of input, and thinking out of output. */
export function requestIn(data: unknown, known: { id: string; model?: string; provider?: string }): Fact[] {
  const { cost: dollars, tokens } = Spending.safeParse(data).data ?? {};
  if (!tokens) return [];
  const { read: cachedTokens, write: cacheWriteTokens } = tokens.cache;
  const inputTokens = tokens.input + cachedTokens + cacheWriteTokens;
  const outputTokens = tokens.output + tokens.reasoning;
  if (inputTokens + outputTokens === 0) return [];
  return [
    { type: "request", at: Date.now(), ...known, inputTokens, cachedTokens, cacheWriteTokens, outputTokens, dollars },
  ];
}
