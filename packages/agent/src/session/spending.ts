import type { Tokens } from "../events.ts";

interface Request {
  readonly provider: string;
  readonly model: string;
  readonly tokens: Tokens;
}

/** Each request is kept apart, since some models charge more for a long one. */
export class Spending {
  readonly #requests: Request[] = [];

  add(request: Request): void {
    this.#requests.push(request);
  }

  get tokens(): number {
    return sum(this.#requests.map(({ tokens }) => tokens.input + tokens.output));
  }

  /** A line for each model. */
  async describe(): Promise<string[]> {
    const { calcPrice } = await import("@pydantic/genai-prices");
    const priceOf = ({ provider, model, tokens: { input, output, cacheRead, cacheWrite } }: Request) => {
      // A server of the user's own has no list price, whatever its model is called.
      if (provider === "openai-compatible") return Number.NaN;
      const usage = {
        input_tokens: input,
        output_tokens: output,
        cache_read_tokens: cacheRead,
        cache_write_tokens: cacheWrite,
      };
      return (
        calcPrice(usage, model, { providerId: provider === "gemini" ? "google" : provider })?.total_price ?? Number.NaN
      );
    };
    return [...new Set(this.#requests.map(({ model }) => model))].map((model) => {
      const requests = this.#requests.filter((request) => request.model === model);
      const total = (kind: keyof Tokens) => sum(requests.map(({ tokens }) => tokens[kind])).toLocaleString("en");
      const dollars = sum(requests.map(priceOf));
      const price = Number.isNaN(dollars)
        ? "price unknown"
        : `about $${dollars.toFixed(dollars < 1 ? 4 : 2)} at list price`;
      return `${model}: ${total("input")} tokens in (${total("cacheRead")} cached), ${total("output")} out, ${price}`;
    });
  }
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
