import type { HistoryLimits, Retention } from "@bridge-harness/core";
import type { StreamConfig } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Connection } from "./connection.ts";

/** How long a stream remembers a message's id, so that a repeated send adds nothing. */
export const repeatWindowMs = 120_000;

const dayMs = 86_400_000;
/** The server refuses a shorter age. */
const shortestAgeMs = 100;

export function retentionConfig({ historyDays, historyBytes }: HistoryLimits): Partial<StreamConfig> {
  const ageMs = Math.max(shortestAgeMs, Math.round(historyDays * dayMs));
  return { max_age: nanos(ageMs), duplicate_window: nanos(Math.min(ageMs, repeatWindowMs)), max_bytes: historyBytes };
}

/** The retention is the log stream's own limits, so an operator's `nats stream edit` counts too. */
export function createRetention(connection: Connection, log: string): Retention {
  const { streams } = connection.manager;
  return {
    get: () =>
      connection.call(async () => {
        const { max_age, max_bytes } = (await streams.info(log)).config;
        return {
          historyDays: max_age > 0 ? max_age / nanos(dayMs) : 36_500,
          historyBytes: max_bytes > 0 ? max_bytes : Number.MAX_SAFE_INTEGER,
        };
      }),
    set: (limits) => connection.call(async () => void (await streams.update(log, retentionConfig(limits)))),
  };
}
