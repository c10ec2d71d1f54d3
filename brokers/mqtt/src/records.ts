import type { Records } from "@bridge-harness/core";
import type { Connection } from "./connection.ts";
import { topics } from "./topics.ts";

/** A record is a retained message. */
export function createRecords({ link, reader, copies, feed }: Connection): Records {
  return {
    put: (key, value) => link.put(topics.record(key), value ?? ""),
    async get(key) {
      const [value] = (await reader.read([topics.record(key)])).values();
      return value;
    },
    list: async (prefix) => [...(await copies.read([topics.records(prefix)])).values()],
    async watch(prefix, onChange) {
      await feed.listen(topics.records(prefix), () => onChange());
    },
  };
}
