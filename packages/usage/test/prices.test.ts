import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAmount } from "../src/budgets/amount.ts";
import { Prices } from "../src/costs/prices.ts";
import { added, priceSteps, tallyOf } from "../src/counts/tally.ts";

const at = Date.UTC(2026, 5, 1, 12);

async function dollarsOf(requests, own = {}) {
  const tallies = requests.map(tallyOf).reduce((all, tally) => added(all, tally), []);
  const prices = new Prices(own);
  await prices.prepare(tallies);
  return tallies.map((tally) => prices.dollarsOf(tally, at));
}

test("a sum of requests costs what the list charges for each, also where a long request costs more", async () => {
  const request = fc.tuple(fc.nat(400_000), fc.nat(100_000), fc.nat(20_000), fc.nat(5000));
  const models = fc.constantFrom("claude-sonnet-4-5", "gpt-5", "gemini-2.5-pro", "deepseek-chat");
  const agrees = fc.asyncProperty(models, fc.array(request, { minLength: 1, maxLength: 6 }), async (model, all) => {
    const requests = all.map(([fresh, cachedTokens, cacheWriteTokens, outputTokens]) => {
      return {
        model,
        inputTokens: fresh + cachedTokens + cacheWriteTokens,
        cachedTokens,
        cacheWriteTokens,
        outputTokens,
      };
    });
    const listed = requests.map((each) => {
      const cache = { cache_read_tokens: each.cachedTokens, cache_write_tokens: each.cacheWriteTokens };
      const usage = { input_tokens: each.inputTokens, output_tokens: each.outputTokens, ...cache };
      return calcPrice(usage, model, { timestamp: new Date(at) }).total_price;
    });
    const sum = (values) => values.reduce((one, other) => one + other);
    expect(sum(await dollarsOf(requests))).toBeCloseTo(sum(listed), 8);
  });
  await fc.assert(agrees, { seed: 29, numRuns: 40 });
});

test("requests are kept apart at every size past which the list charges more", async () => {
  const starts = JSON.stringify(await waitForUpdate()).match(/(?<="start":)\d+/g);
  expect(priceSteps).toEqual(expect.arrayContaining(starts.map(Number)));
});

test("the host's dollars outrank the person's price, which outranks the list, and no price is unknown", async () => {
  const million = { model: "GPT-5", inputTokens: 1e6, cachedTokens: 5e5, outputTokens: 1e6 };
  const own = { " gpt-5": { input: 2, cached: 1, output: 10 } };
  expect(await dollarsOf([{ ...million, dollars: 0.5 }], own)).toEqual([0.5]);
  expect(await dollarsOf([{ ...million, dollars: 0 }], own)).toEqual([11.5]);
  expect(await dollarsOf([{ ...million, provider: "my-proxy" }])).toEqual(await dollarsOf([million]));
  expect(await dollarsOf([{ ...million, model: "home-made" }, { model: "gpt-5" }])).toEqual([undefined, undefined]);
});

test("a model has a price under the names that hosts take for it", async () => {
  const known = ["sonnet", "opus[1m]", "anthropic/claude-sonnet-4-5:high", "gpt-5-codex", "mine"];
  const prices = new Prices({ mine: { input: 0, output: 0 } });
  for (const model of [...known, "scripted", "constructor"])
    expect(await prices.knows(model), model).toBe(known.includes(model));
});

test("a budget is read as people type it, and a number with no unit is refused unless the unit is known", () => {
  for (const typed of ["$20", "20$", "20 Dollars", " 20usd", "$ 20.00"])
    expect(parseAmount(typed)).toEqual({ dollars: 20 });
  for (const typed of ["2,000,000 tokens", "2M tokens", "2000k token"])
    expect(parseAmount(typed)).toEqual({ tokens: 2e6 });
  expect(parseAmount("1_000", "tokens")).toEqual({ tokens: 1000 });
  for (const typed of ["20", "", "0 dollars", "-5 tokens", "$5 tokens", "1,5 dollars", "lots", "0.2 tokens"])
    expect(() => parseAmount(typed), typed).toThrow("is no budget");
});
