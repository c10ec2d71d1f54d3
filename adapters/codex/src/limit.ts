import { lastRecord, type UsageLimit } from "@bridge-harness/kit";
import * as z from "zod/mini";

const Window = z.nullish(z.object({ used_percent: z.number(), resets_at: z.nullish(z.number()) }));
const TokenCount = z.object({
  payload: z.object({ type: z.literal("token_count"), rate_limits: z.object({ primary: Window, secondary: Window }) }),
});

/** The limit that ended a thread's last turn. Codex's error has only the minute, and its rollout file the second. */
export async function limitIn(rollout: string | null | undefined): Promise<UsageLimit> {
  const windows = rollout ? (await lastRecord(rollout, TokenCount))?.payload.rate_limits : undefined;
  const resets = [windows?.primary, windows?.secondary].flatMap((window) =>
    window?.resets_at && window.used_percent >= 100 ? window.resets_at * 1000 : [],
  );
  return { until: resets.length > 0 ? Math.max(...resets) : undefined };
}
