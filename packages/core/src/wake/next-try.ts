import type { Failure } from "../identity/failure.ts";
import { dayMs } from "../limits.ts";
import { kindOf, waitIn } from "./failure-words.ts";
import type { UsageLimit } from "./route.ts";

const firstPauseMs = 30_000;
const longestPauseMs = 15 * 60_000;
/** How long one limit, or one row of failures, is waited out. */
const longestWaitMs = dayMs;
/** Providers round the time of a reset to a second. */
const afterResetMs = 1000;
/** A host that goes on by itself takes a minute or two. It is woken only if it has not after this long. */
const hostsOwnTryMs = 5 * 60_000;
/** A failure that comes later than this after a try starts a new row. */
const sameRowMs = 10 * 60_000;

/** Decides when a turn that failed `now` is tried again. `before` is the failure of the turn before, if that failed. */
export function judgeFailure(cause: string, limit: UsageLimit | undefined, now: number, before?: Failure): Failure {
  const kind = kindOf(cause, limit !== undefined);
  if (kind === "lasting") return { cause, at: now };
  const since = before?.retryAt !== undefined && now - before.retryAt < sameRowMs ? (before.since ?? now) : now;
  const named = limit?.until ?? now + (waitIn(cause) ?? 0);
  const until = kind && named > now ? Math.round(named) : undefined;
  const hostGoesOn = limit?.hostGoesOn || undefined;
  // The time that the row has lasted is added, so each pause is twice the one before.
  const retryAt = until
    ? until + (hostGoesOn ? hostsOwnTryMs : afterResetMs)
    : now + Math.min(firstPauseMs + now - since, longestPauseMs);
  const isWorthWaiting = (until ?? retryAt) - since <= longestWaitMs;
  return { cause, at: now, kind, since, until, retryAt: isWorthWaiting ? retryAt : undefined, hostGoesOn };
}
