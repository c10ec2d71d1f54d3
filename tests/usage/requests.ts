import { randomUUID } from "node:crypto";
import { countRequests } from "@bridge-harness/usage";

/** A request of 100 tokens, which at the price of `prices` costs one dollar. */
export const request = (more = {}) => ({
  id: randomUUID(),
  at: Date.now(),
  model: "dear",
  inputTokens: 90,
  cachedTokens: 40,
  outputTokens: 10,
  ...more,
});

export const prices = { dear: { input: 10_000, output: 10_000 } };

export const spend = (agent, count = 1, more = {}) =>
  countRequests(
    agent,
    Array.from({ length: count }, () => request(more)),
  );
