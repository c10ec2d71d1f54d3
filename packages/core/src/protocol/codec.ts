/** What a format needs of a schema. Any version of zod gives it. */
export interface Schema<T> {
  safeParse(json: unknown): { readonly data?: T };
}

export type Decoded<T> =
  | { readonly value: T; readonly fault?: undefined }
  /** `json` is what the text held, for a reader that can use a part of it. */
  | { readonly value?: undefined; readonly fault: "newer" | "garbage"; readonly json?: unknown };

/**
 * One kind of value as a broker stores it: JSON with its format's version in `v`. It reads its own version and
 * every earlier one.
 */
export class Format<T extends object> {
  readonly #version: number;
  readonly #schema: Schema<T>;

  constructor(version: number, schema: Schema<T>) {
    this.#version = version;
    this.#schema = schema;
  }

  encode(value: T): string {
    return JSON.stringify({ v: this.#version, ...value });
  }

  /** Anyone who can reach a broker can write to it, so nothing read from one is trusted. Unknown fields are dropped. */
  decode(text: string): Decoded<T> {
    let json: { readonly v?: unknown } | null;
    try {
      json = JSON.parse(text);
    } catch {
      return { fault: "garbage" };
    }
    const version = json?.v;
    if (typeof version !== "number" || !Number.isSafeInteger(version) || version < 1) return { fault: "garbage" };
    if (version > this.#version) return { fault: "newer", json };
    const value = this.#schema.safeParse(json).data;
    return value ? { value } : { fault: "garbage", json };
  }
}

/** Whether a value has more than `levels` of arrays and objects inside each other. One that contains itself has. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1));
}
