import type { Broker, ConnectOptions, Guarantees, Retention, SavedRetention } from "@bridge-harness/core";
import { beatMs, type Call, entry, missedBeats, results } from "../protocol.ts";
import { historyLimits } from "../retention.ts";
import type { Channel } from "./channel.ts";
import { consume } from "./consume.ts";

const guarantees: Guarantees = {
  survivesServerCrash: true,
  indexedHistory: true,
  exactMailboxLimit: true,
  offlineWithinSeconds: ((missedBeats + 1) * beatMs) / 1000,
  caveats: [],
};

export async function brokerOver(
  channel: Channel,
  description: string,
  { session, limits }: ConnectOptions,
  saved?: SavedRetention,
): Promise<Broker> {
  const done = async (call: Call): Promise<void> => void (await channel.request(call, results.none));
  await done({ op: "hello", session, limits, retention: { own: limits, saved } }).catch(async (error: unknown) => {
    await channel.close();
    throw error;
  });
  const retention: Retention = {
    get: () => channel.request({ op: "getRetention" }, historyLimits),
    set: (limits) => done({ op: "setRetention", limits }),
  };
  return {
    description,
    guarantees,
    mail: {
      append: async (entry, mailboxes) => ({
        full: await channel.request({ op: "append", entry, mailboxes }, results.strings),
      }),
      consume: (mailbox, signal) => consume(channel, mailbox, signal),
      ack: (mailbox, ids) => done({ op: "ack", mailbox, ids }),
      count: (mailboxes) => channel.request({ op: "count", mailboxes }, results.numbers),
    },
    log: {
      page: (query) => channel.request({ op: "page", query }, results.page),
      size: () => channel.request({ op: "logSize" }, results.number),
      follow: (onEntry) =>
        channel.subscribe({ op: "follow" }, (event) => {
          const parsed = entry.safeParse(event);
          if (parsed.success) onEntry(parsed.data);
        }),
    },
    records: {
      put: (key, value, { bulk } = {}) => done({ op: "put", key, value, bulk }),
      get: (key) => channel.request({ op: "get", key }, results.value),
      list: (prefix) => channel.request({ op: "list", prefix }, results.strings),
      watch: (prefix, onChange) => channel.subscribe({ op: "watch", prefix }, () => onChange()),
    },
    claims: {
      claim: (key, note) => channel.request({ op: "claim", key, note }, results.flag),
      release: (key) => done({ op: "release", key }),
      notes: async (keys) =>
        (await channel.request({ op: "notes", keys }, results.notes)).map((note) => note ?? undefined),
    },
    retention,
    time: () => channel.request({ op: "time" }, results.number),
    closed: channel.closed,
    close: () => channel.close(),
  };
}
