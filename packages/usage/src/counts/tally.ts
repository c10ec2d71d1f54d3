import * as z from "zod/mini";
import type { ModelRequest } from "./request.ts";

/** The sum of requests that are priced alike, and that lack the same figures. */
export interface Tally extends Omit<ModelRequest, "id" | "at"> {
  /** How many of {@link priceSteps} each request's input was past. */
  readonly step: number;
  readonly requests: number;
}

/** The sizes of input past which some model charges more for the whole request. */
export const priceSteps: readonly number[] = [100_000, 128_000, 199_999, 200_000, 256_000, 272_000, 512_000];

const figures = ["inputTokens", "cachedTokens", "cacheWriteTokens", "outputTokens", "dollars"] as const;
const longestName = 200;

const figure = z.optional(z.number());
export const tallySchema: z.ZodMiniType<Tally> = z.object({
  model: z.optional(z.string()),
  provider: z.optional(z.string()),
  step: z.number(),
  requests: z.number(),
  inputTokens: figure,
  cachedTokens: figure,
  cacheWriteTokens: figure,
  outputTokens: figure,
  dollars: figure,
});

/** A figure that no request can have, such as a negative one, is unknown. */
export function tallyOf(request: ModelRequest): Tally {
  const sound = (value: number | undefined): number | undefined =>
    value !== undefined && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : undefined;
  const inputTokens = sound(request.inputTokens);
  return {
    model: request.model?.slice(0, longestName) || undefined,
    provider: request.provider?.slice(0, longestName) || undefined,
    step: priceSteps.filter((size) => (inputTokens ?? 0) > size).length,
    requests: 1,
    inputTokens,
    cachedTokens: sound(request.cachedTokens),
    cacheWriteTokens: sound(request.cacheWriteTokens),
    outputTokens: sound(request.outputTokens),
    dollars: sound(request.dollars) || undefined,
  };
}

export function tokensOf({ inputTokens = 0, outputTokens = 0 }: Tally): number {
  return inputTokens + outputTokens;
}

/** Equal for tallies that can be added up. */
export function kindOf(tally: Tally): string {
  const known = figures.map((name) => (tally[name] === undefined ? "-" : "+")).join("");
  return `${known}${tally.step} ${tally.provider ?? ""} ${tally.model ?? ""}`;
}

/** Both must be of one kind. */
export function sum(one: Tally, other: Tally, sign: 1 | -1 = 1): Tally {
  const total = { ...one, requests: one.requests + sign * other.requests };
  for (const name of figures) {
    const value = other[name];
    if (value !== undefined) total[name] = (one[name] ?? 0) + sign * value;
  }
  return total;
}

/** Adds a tally to the one of its kind, or with `-1` takes it away again. */
export function added(tallies: readonly Tally[], tally: Tally, sign: 1 | -1 = 1): Tally[] {
  const kind = kindOf(tally);
  const same = tallies.find((each) => kindOf(each) === kind);
  if (!same) return sign > 0 ? [...tallies, tally] : [...tallies];
  return tallies.map((each) => (each === same ? sum(each, tally, sign) : each)).filter(({ requests }) => requests > 0);
}
