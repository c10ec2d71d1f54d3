import type { ModelRequest, ModelUsage } from "./script.ts";

/** Tokens as `bridge-harness usage` counts them: the input includes the cached. */
export interface ModelTotals {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
}

export function withDefaults(usage: ModelUsage = { input: 100, output: 10 }): Required<ModelUsage> {
  return { cached: 0, cacheWrite: 0, thinking: 0, ...usage };
}

/** What the model reported in its answers to these requests. */
export function usageOf(requests: readonly ModelRequest[]): ModelTotals {
  const sum = (figure: keyof ModelUsage) => requests.reduce((total, { usage }) => total + (usage?.[figure] ?? 0), 0);
  return { inputTokens: sum("input"), cachedTokens: sum("cached"), outputTokens: sum("output") };
}
