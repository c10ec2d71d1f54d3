import { defaultLimits, type HistoryLimits, type SavedRetention } from "@bridge-harness/core/internal";
import * as z from "zod/mini";

/** What a client knows about how much history to keep. The daemon decides what counts. */
export interface RetentionOffer {
  /** The client's own limits. */
  readonly own: HistoryLimits;
  /** What the home's settings spell out. Absent if the client has not read them. */
  readonly saved?: SavedRetention;
}

const positive = z.number().check(z.positive());
const limits = z.object({ historyDays: positive, historyBytes: positive });

export const historyLimits: z.ZodMiniType<HistoryLimits> = limits;
export const savedRetention: z.ZodMiniType<SavedRetention> = z.partial(z.extend(limits, { changedAt: z.number() }));

/** Limits that delete nothing that either the client or the home would keep. */
export function mostGenerous({ own, saved }: RetentionOffer): HistoryLimits {
  const most = (name: keyof HistoryLimits): number => Math.max(own[name], saved?.[name] ?? defaultLimits[name]);
  return { historyDays: most("historyDays"), historyBytes: most("historyBytes") };
}
