import type { Tally } from "../counts/tally.ts";

/** What some requests cost. A figure is `null` if it is unknown for any of them. */
export interface Spending {
  /** With the cached ones. */
  readonly inputTokens: number | null;
  readonly cachedTokens: number | null;
  readonly outputTokens: number | null;
  /** An estimate at API prices. */
  readonly dollars: number | null;
  /** The known part of each figure that is `null`, if it has one. */
  readonly atLeast?: Partial<Record<Figure, number>>;
}

const figures = ["inputTokens", "cachedTokens", "outputTokens", "dollars"] as const;
export type Figure = (typeof figures)[number];

/** Adds up tallies, and remembers which figures any of them lacked. */
export class Total {
  readonly #known: Record<Figure, number> = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, dollars: 0 };
  readonly #unknown = new Set<Figure>();

  add(tally: Partial<Tally>, dollars: number | undefined): void {
    for (const name of figures) this.addFigure(name, name === "dollars" ? dollars : tally[name]);
  }

  addFigure(name: Figure, value: number | undefined): void {
    if (value === undefined) this.#unknown.add(name);
    else this.#known[name] += value;
  }

  get spending(): Spending {
    // A millionth of a cent is far below one token's price, and above the error of adding floats.
    const known = { ...this.#known, dollars: Number(this.#known.dollars.toFixed(8)) };
    const whole = (name: Figure): number | null => (this.#unknown.has(name) ? null : known[name]);
    const parts = [...this.#unknown].filter((name) => known[name] > 0).map((name) => [name, known[name]]);
    return {
      inputTokens: whole("inputTokens"),
      cachedTokens: whole("cachedTokens"),
      outputTokens: whole("outputTokens"),
      dollars: whole("dollars"),
      ...(parts.length > 0 && { atLeast: Object.fromEntries(parts) }),
    };
  }
}

export function totalOf(parts: readonly Spending[]): Spending {
  const total = new Total();
  for (const part of parts) {
    for (const name of figures) {
      total.addFigure(name, part[name] ?? undefined);
      total.addFigure(name, part.atLeast?.[name] ?? 0);
    }
  }
  return total.spending;
}

export const estimateNote = "Dollars are an estimate at API prices. A subscription pays otherwise.";

/** With cents, and with two digits that count where it is less than ten of those. */
export function dollarsText(dollars: number): string {
  const digits = dollars < 0.1 && dollars > 0 ? { maximumSignificantDigits: 2 } : {};
  return dollars.toLocaleString("en", { style: "currency", currency: "USD", ...digits });
}

export function figureText(spending: Spending, name: Figure): string {
  const value = spending[name] ?? spending.atLeast?.[name];
  if (value === undefined) return "unknown";
  const text = name === "dollars" ? dollarsText(value) : value.toLocaleString("en");
  return spending[name] === null ? `at least ${text}` : text;
}

/** Such as `$0.42, 12,000 tokens in (9,000 cached), 300 out`. */
export function spendingText(spending: Spending): string {
  const [input, cached, output, dollars] = figures.map((name) => figureText(spending, name));
  if (input === "unknown" && output === "unknown") return dollars ?? "unknown";
  return `${dollars === "unknown" ? "price unknown" : dollars}, ${input} tokens in (${cached} cached), ${output} out`;
}
