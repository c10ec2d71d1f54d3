import { setTimeout as sleep } from "node:timers/promises";
import type { Turn } from "@bridge-harness/headless";
import type { Transcript } from "./facts.ts";
import { lookMs, Reader } from "./reader.ts";

/**
 * For a headless host whose output has no figures until its end: tells the turn of each request that comes into its
 * transcript. `find` is asked until it gives one.
 */
export async function countWhile<T>(
  running: Promise<T>,
  find: () => Transcript | undefined,
  { onUsage, onQuota }: Pick<Turn, "onUsage" | "onQuota">,
): Promise<T> {
  if (!onUsage) return running;
  const since = Date.now();
  const ended = new AbortController();
  void Promise.allSettled([running]).then(() => ended.abort());
  let reader: Reader | undefined;

  async function look(): Promise<void> {
    const transcript = reader ? undefined : find();
    if (transcript) reader = new Reader({ ...transcript, since });
    await reader?.catchUp((facts) => {
      for (const fact of facts) {
        if (fact.type === "request") onUsage?.({ inputTokens: 0, outputTokens: 0, ...fact });
        if (fact.type === "quota") onQuota?.(fact.quota);
      }
    });
  }

  for (let isLast = false; !isLast; ) {
    await Promise.allSettled([sleep(lookMs, undefined, { signal: ended.signal })]);
    isLast = ended.signal.aborted;
    // What cannot be read is counted from the turn's result.
    await Promise.allSettled([look()]);
  }
  return running;
}
