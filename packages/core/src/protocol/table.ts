import { BridgeError } from "@bridge-harness/system";
import type { Broker, Key, Records } from "../broker.ts";
import { Format, type Schema } from "./codec.ts";

/** All that it takes to get and put. */
export interface Store {
  readonly records: Pick<Records, "get" | "put">;
}

/**
 * Of the core's own records. It rises when they gain a field, since a writer drops the fields that it does not know,
 * and nobody overwrites a record that is newer than they are.
 */
const recordVersion = 2;

/** The typed view of the records under one prefix. */
export class Table<T extends object> {
  readonly #name: string;
  readonly #format: Format<T>;

  constructor(name: string, schema: Schema<T>, version: number = recordVersion) {
    this.#name = name;
    this.#format = new Format(version, schema);
  }

  /** Garbage counts as absent. A newer version is an error, so that nobody overwrites it. */
  async get(broker: Store, key: Key): Promise<T | undefined> {
    const found = await this.look(broker, key);
    if (found !== "newer") return found;
    throw new BridgeError(
      "UNSUPPORTED_VERSION",
      `the ${this.#name} record ${JSON.stringify(key)} was written by a newer bridge-harness. Upgrade this one.`,
    );
  }

  /** For a caller that can go on without a record of a newer version, and leaves it as it is. */
  async look(broker: Store, key: Key): Promise<T | "newer" | undefined> {
    const text = await broker.records.get([this.#name, ...key]);
    if (text === undefined) return undefined;
    const { value, fault } = this.#format.decode(text);
    return fault === "newer" ? fault : value;
  }

  /** For a caller that only reads: what this version cannot read counts as absent. */
  async find(broker: Broker, key: Key): Promise<T | undefined> {
    const found = await this.look(broker, key);
    return found === "newer" ? undefined : found;
  }

  /** Leaves out what this version cannot read. */
  async list(broker: Broker, prefix: Key = []): Promise<T[]> {
    const texts = await broker.records.list([this.#name, ...prefix]);
    return texts.flatMap((text) => this.#format.decode(text).value ?? []);
  }

  put(broker: Store, key: Key, value: T | undefined): Promise<void> {
    return broker.records.put([this.#name, ...key], value && this.#format.encode(value));
  }

  watch(broker: Broker, onChange: () => void, prefix: Key = []): Promise<void> {
    return broker.records.watch([this.#name, ...prefix], onChange);
  }
}
