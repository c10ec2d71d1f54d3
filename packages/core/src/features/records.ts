import type { Key } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import type { Schema } from "../protocol/codec.ts";
import { Table } from "../protocol/table.ts";

export interface FeatureRecords<T> {
  /** Rejects for a record of a newer version, so that nobody overwrites it. */
  get(key: Key): Promise<T | undefined>;
  list(prefix?: Key): Promise<T[]>;
  /** `undefined` deletes. */
  put(key: Key, value: T | undefined): Promise<void>;
  /** Resolves once every later change will call `onChange`. A reconnect calls it too, as changes may have been missed. */
  watch(onChange: () => void): Promise<void>;
}

export function recordsOf<T extends object>(
  link: Link,
  name: string,
  schema: Schema<T>,
  version = 1,
): FeatureRecords<T> {
  const table = new Table(name, schema, version);
  return {
    get: (key) => link.call((broker) => table.get(broker, key)),
    list: (prefix) => link.call((broker) => table.list(broker, prefix)),
    put: (key, value) => link.call((broker) => table.put(broker, key, value)),
    watch: (onChange) =>
      link.call(async (first) => {
        await table.watch(first, onChange);
        link.onConnect((broker) => table.watch(broker, onChange).then(onChange));
      }),
  };
}
