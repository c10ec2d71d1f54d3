import type { ModelPrice, PriceCalculation } from "@pydantic/genai-prices";
import { dayMs, hourMs } from "../counts/records.ts";
import type { Tally } from "../counts/tally.ts";

/** In dollars for a million tokens. `cached` and `cacheWrite` are by default the same as `input`. */
export interface Price {
  readonly input: number;
  readonly output: number;
  readonly cached?: number;
  readonly cacheWrite?: number;
}

/** The person's own, by model. They outrank the list. */
export type OwnPrices = Readonly<Record<string, Price>>;

type List = typeof import("@pydantic/genai-prices");

/** Turns tokens into dollars. The list is a megabyte of code, so it is loaded only for a model that needs it. */
export class Prices {
  readonly #own: ReadonlyMap<string, Price>;
  readonly #found = new Map<string, PriceCalculation | undefined>();
  #list: List | undefined;

  constructor(own: OwnPrices = {}) {
    this.#own = new Map(Object.entries(own).map(([model, price]) => [model.trim().toLowerCase(), price]));
  }

  /** Await it before `dollarsOf` is given any of these. */
  async prepare(tallies: readonly Tally[]): Promise<void> {
    if (this.#list || tallies.every(({ dollars, model }) => dollars || !model || this.#ownPrice(model))) return;
    this.#list = await import("@pydantic/genai-prices");
  }

  /** The host's own figure, or else one at the prices of that time. Undefined if the model or the tokens are unknown. */
  dollarsOf(tally: Tally, at: number): number | undefined {
    const { dollars, inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = tally;
    if (dollars !== undefined || inputTokens === undefined || outputTokens === undefined) return dollars;
    if (inputTokens + outputTokens === 0) return 0;
    const price = this.#priceOf(tally, at);
    if (!price) return undefined;
    const { input, output, cached = input, cacheWrite = input } = price;
    const fresh = Math.max(0, inputTokens - cachedTokens - cacheWriteTokens);
    return (fresh * input + cachedTokens * cached + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6;
  }

  /** Whether a model, as a person names it to a host, can have a price. That may be a family, such as `sonnet`. */
  async knows(model: string): Promise<boolean> {
    const probe = { model, step: 0, requests: 1, inputTokens: 1, outputTokens: 1 };
    await this.prepare([probe]);
    if (this.dollarsOf(probe, Date.now()) !== undefined) return true;
    const family = `-${spellingsOf(model).at(-1)}-`;
    const providers = (await this.#list?.waitForUpdate()) ?? [];
    return providers.some(({ models }) => models.some(({ id }) => `-${id}-`.includes(family)));
  }

  #ownPrice(model: string): Price | undefined {
    return spellingsOf(model).flatMap((spelling) => this.#own.get(spelling) ?? [])[0];
  }

  #priceOf({ model, provider, inputTokens = 0, requests }: Tally, at: number): Price | undefined {
    if (!model) return undefined;
    const own = this.#own.size > 0 ? this.#ownPrice(model) : undefined;
    if (own) return own;
    // Looking a model up takes a millisecond. Prices change with the date, and a few with the time of day.
    const { prices } = this.#lookUp(model, provider, at - (at % dayMs))?.model ?? {};
    const isHourly = Array.isArray(prices) && prices.some(({ constraint }) => constraint?.type === "time_of_date");
    const rates = this.#lookUp(model, provider, at - (at % (isHourly ? hourMs / 2 : dayMs)))?.model_price;
    return rates && priceFor(rates, inputTokens / requests);
  }

  /** A provider that the list lacks is often a proxy, and then the maker's price is the best estimate. */
  #lookUp(model: string, provider: string | undefined, at: number): PriceCalculation | undefined {
    const key = `${at} ${provider} ${model}`;
    if (this.#found.has(key)) return this.#found.get(key);
    let found: PriceCalculation | undefined;
    for (const providerId of new Set([provider, undefined])) {
      for (const spelling of spellingsOf(model)) {
        found ??= this.#list?.calcPrice({}, spelling, { providerId, timestamp: new Date(at) }) ?? undefined;
      }
    }
    this.#found.set(key, found);
    return found;
  }
}

/** It begins a sentence. A model's name is a host's text, so an odd one is left out. */
export function priceRemedy(model: string): string {
  const name = /^[\w./:@+[\]-]+$/.test(model) ? model : "MODEL";
  const setting = `"prices": { "${name}": { "input": N, "cached": N, "cacheWrite": N, "output": N } }`;
  return `Add \`${setting}\`, in dollars for a million tokens, to settings.json in BRIDGE_HOME`;
}

/** As it is, and without what hosts add to a name: `provider/`, `[1m]` and `:high`. */
function spellingsOf(model: string): string[] {
  const whole = model.trim().toLowerCase();
  return [...new Set([whole, whole.replace(/^.*\//, "").replace(/\[\w*\]$|:[a-z]+$/, "")])];
}

/** The requests of a tally are all past the same steps, so their average is priced as each of them is. */
function priceFor(rates: ModelPrice, inputTokens: number): Price | undefined {
  const rate = (name: string): number | undefined => {
    const given = rates[name];
    if (typeof given !== "object") return given;
    return given.tiers.findLast(({ start }) => inputTokens > start)?.price ?? given.base;
  };
  const [input, output] = [rate("input_mtok"), rate("output_mtok")];
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cached: rate("cache_read_mtok"), cacheWrite: rate("cache_write_mtok") };
}
