import * as z from "zod/mini";
import type { Broker, Key } from "../broker.ts";
import { BridgeError } from "../errors.ts";

/** The `v` of every envelope, record and note. It rises only for a change that an older reader would misread. */
export const protocolVersion = 1;

/** For a schema that every message passes. Compiling takes milliseconds, which a process's start should not pay. */
export function compiledOnUse<T>(build: () => z.ZodMiniType<T>): z.ZodMiniType<T> {
  return z.lazy(() => z.compile(build()));
}

/** Anyone who can reach a broker can write to it, so nothing read from one is trusted. Unknown fields are dropped. */
export function decode<T>(schema: z.ZodMiniType<T>, text: string): T | "newer" | "garbage" {
  let json: { readonly v?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch {
    return "garbage";
  }
  const version = json?.v;
  if (typeof version !== "number" || !Number.isSafeInteger(version) || version < 1) return "garbage";
  return version > protocolVersion ? "newer" : (schema.safeParse(json).data ?? "garbage");
}

export function encode(value: object): string {
  return JSON.stringify({ v: protocolVersion, ...value });
}

/** The typed view of the records under one prefix. */
export class Table<T extends object> {
  readonly #name: string;
  readonly #schema: z.ZodMiniType<T>;

  constructor(name: string, schema: z.ZodMiniType<T>) {
    this.#name = name;
    this.#schema = schema;
  }

  /** Garbage counts as absent. A newer version is an error, so that nobody overwrites it. */
  async get(broker: Broker, key: Key): Promise<T | undefined> {
    const text = await broker.records.get([this.#name, ...key]);
    const value = text === undefined ? "garbage" : decode(this.#schema, text);
    if (value !== "newer") return value === "garbage" ? undefined : value;
    throw new BridgeError(
      "UNSUPPORTED_VERSION",
      `the ${this.#name} record ${JSON.stringify(key)} was written by a newer bridge-harness. Upgrade this one.`,
    );
  }

  /** Leaves out what this version cannot read. */
  async list(broker: Broker, prefix: Key = []): Promise<T[]> {
    const texts = await broker.records.list([this.#name, ...prefix]);
    return texts.map((text) => decode(this.#schema, text)).filter((value) => typeof value === "object");
  }

  put(broker: Broker, key: Key, value: T | undefined): Promise<void> {
    return broker.records.put([this.#name, ...key], value && encode(value));
  }

  watch(broker: Broker, onChange: () => void): Promise<void> {
    return broker.records.watch([this.#name], onChange);
  }
}
