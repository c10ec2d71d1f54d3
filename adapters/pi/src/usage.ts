import type { RequestUsage } from "@bridge-harness/headless";
import * as z from "zod/mini";

/** Of one request. Its `input` leaves out the cache. */
export interface Usage {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly cost?: { readonly total: number };
}

export const Usage: z.ZodMiniType<Usage> = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  cost: z.optional(z.object({ total: z.number() })),
});

export function figuresOf({ input, output, cacheRead, cacheWrite, cost }: Usage): RequestUsage {
  return {
    inputTokens: input + cacheRead + cacheWrite,
    cachedTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
    outputTokens: output,
    dollars: cost?.total,
  };
}
