import type { TurnEnd } from "@bridge-harness/kit";

export interface Refusal extends TurnEnd {
  /** The number of the choice that ends the turn. */
  readonly stopKey: number;
}

const heading = /(Usage limit reached for \S+|We are currently experiencing high demand[^.]*)/;
const reset = /Access resets at (\d+):(\d\d)\s([AP])M (UTC|GMT([+-]\d+)(?::(\d\d))?)?/;
/** Its last choice, and the end of its box. An approval that shows a file with the same words ends otherwise. */
const lastChoice = /(\d)\. Stop(?: - Abort request)? ╰/;
const minuteMs = 60_000;
const dayMs = 24 * 60 * minuteMs;

/** What Gemini CLI's dialog says, if it is asking whether to keep trying. No hook fires for it, and the title stays busy. */
export function readLimitDialog(lines: readonly string[], now: number = Date.now()): Refusal | undefined {
  const top = lines.findLastIndex((line) => line.includes("╭"));
  const box = lines
    .slice(Math.max(top, 0))
    .join(" ")
    .replace(/[│\s]+/g, " ");
  const [failure, stopKey] = [heading.exec(box)?.[1], Number(lastChoice.exec(box)?.[1])];
  if (!failure || !stopKey) return undefined;
  const until = resetIn(box, now);
  return { failure, stopKey, limit: until || failure.startsWith("Usage") ? { until } : undefined };
}

/** It gives a minute with no date, so this is the next end of that minute. A zone's name is this machine's. */
function resetIn(text: string, now: number): number | undefined {
  const [, hour, minute, half, zone, zoneHours = "0", zoneMinutes = "0"] = reset.exec(text) ?? [];
  if (!hour) return undefined;
  const offset = zone
    ? Number(zoneHours) * 60 + Number(zoneMinutes) * (zoneHours.startsWith("-") ? -1 : 1)
    : -new Date(now).getTimezoneOffset();
  const endMs = (((Number(hour) % 12) + (half === "P" ? 12 : 0)) * 60 + Number(minute) + 1 - offset) * minuteMs;
  // A minute that has only just passed is not tomorrow's.
  const earliest = now - 5 * minuteMs;
  return earliest + ((((endMs - earliest) % dayMs) + dayMs) % dayMs);
}
