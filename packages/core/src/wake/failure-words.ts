// What a provider's error says about trying again. Hosts pass these on as text, with the HTTP status if at all inside it.

/** A status, and not part of a longer number, a duration, a port or an id. */
const status = (codes: string): string => String.raw`(?<![\w.-]|\w:)(?:${codes})(?![\w-]|\.\d)`;
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

/** These are refused with 429 too, but no wait mends them. */
const noReset = anyOf("insufficient.(quota|balance|credits|funds)", "credit balance|add credit", "request too large");

/** The first that matches counts: some providers refuse with 400 or 403 at a usage limit. */
const kinds = [
  ["limit", anyOf("(usage|rate|session|weekly|daily|hour).?limit", "hit your .{0,20}limit", "too many requests")],
  ["limit", anyOf("resource.exhausted", "quota.{0,20}(exceeded|exhausted)", "exhausted your", status("429"))],
  ["lasting", anyOf(status("40[0-4]|413|422"), "api.?key", "\\blog ?in\\b", "authenticat", "unauthori[sz]ed")],
  ["passing", anyOf(status("408|50[0234]|52\\d"), "overloaded", "high demand", "unavailable", "server.error")],
  ["passing", anyOf("\\bE(CONN|TIMEDOUT|NOTFOUND|AI_AGAIN|PIPE|NETUNREACH)", "fetch failed", "socket hang up")],
  ["passing", anyOf("(connection|network) (error|reset|refused|failed)", "request timed out", "stream disconnected")],
] as const;

/** Undefined if the words do not say. */
export function kindOf(cause: string, hostSaysLimit: boolean): "limit" | "passing" | "lasting" | undefined {
  if (noReset.test(cause)) return "lasting";
  if (hostSaysLimit) return "limit";
  return kinds.find(([, pattern]) => pattern.test(cause))?.[0];
}

const span = String.raw`(\d+(?:\.\d+)?) ?(ms|d|h|m|s)(?:ays?|ours?|in(?:ute)?s?|ec(?:ond)?s?)?(?![a-z])`;
const advice = new RegExp(`(?:again|retry|resets?) (?:in|after) (?:~|about )?((?:${span},? ?)+)`, "i");
const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** The wait that words such as "Try again in ~12 min" or "resets after 1h5m" ask for. */
export function waitIn(cause: string): number | undefined {
  const spans = advice.exec(cause)?.[1]?.toLowerCase().matchAll(new RegExp(span, "g"));
  return spans && [...spans].reduce((ms, [, count, unit = ""]) => ms + Number(count) * (unitMs[unit] ?? 0), 0);
}
