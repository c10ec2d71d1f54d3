import * as z from "zod/mini";
import type { RequestUsage, Usage } from "../backend.ts";

const count = z.number().check(z.gte(0));
const reported = z.object({
  inputTokens: count,
  outputTokens: count,
  totalTokens: z.nullish(count),
  thoughtTokens: z.nullish(count),
  cachedReadTokens: z.nullish(count),
  cachedWriteTokens: z.nullish(count),
});

/** Agents differ in whether input includes cached tokens, and output thoughts. Their total tells. */
export function usageIn(json: unknown): RequestUsage | undefined {
  const { data } = reported.safeParse(json);
  if (!data) return undefined;
  const cached = (data.cachedReadTokens ?? 0) + (data.cachedWriteTokens ?? 0);
  const thoughts = data.thoughtTokens ?? 0;
  const rest = (data.totalTokens ?? 0) - data.inputTokens - data.outputTokens;
  const leftOut = (part: number): number => (rest === part || rest === cached + thoughts ? part : 0);
  return {
    inputTokens: data.inputTokens + leftOut(cached),
    outputTokens: data.outputTokens + leftOut(thoughts),
    cachedTokens: data.cachedReadTokens ?? undefined,
    cacheWriteTokens: data.cachedWriteTokens ?? undefined,
  };
}

export function totalOf(requests: readonly Usage[]): Usage {
  const sum = (key: keyof Usage): number => requests.reduce((total, request) => total + request[key], 0);
  return { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") };
}
