import { lastRecord, type UsageLimit } from "@bridge-harness/kit";
import { poll } from "@bridge-harness/system";
import * as z from "zod/mini";

const Refusal = z.object({ timestamp: z.string(), quotaLimits: z.object({ resetsAt: z.number() }) });

/** Lines are written some time after they are made, and a hook runs some time after that too. */
const lagMs = 10_000;

/** A subscription's limit that has just ended a turn. Only the transcript has its end, and an API key's has none. */
export function subscriptionLimit(transcript: string): Promise<UsageLimit | undefined> {
  const failedAt = Date.now();
  const look = async (): Promise<UsageLimit | undefined> => {
    const line = await lastRecord(transcript, Refusal);
    if (!line || Date.parse(line.timestamp) < failedAt - lagMs) return undefined;
    return { until: line.quotaLimits.resetsAt * 1000, hostGoesOn: true };
  };
  return poll(look, { withinMs: lagMs, everyMs: 250 });
}
