import { InvalidArgumentError } from "commander";

const unitMs: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const span =
  /(\d+(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)(?![a-z]) ?/g;
const moment = /^(today|yesterday|\d{4}-\d\d-\d\d)?(?:[ t]?(\d\d?):(\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d:\d\d)?)?$/;

/** The parser of `--since`: how long ago, the last time that a clock showed this, or a date. Times are local. */
export function pastTime(typed: string): number {
  const text = typed.trim().toLowerCase().replace(/\s+/g, " ").replace(/ ago$/, "");
  const now = Date.now();
  if (text && text.replace(span, "") === "") {
    const spans = [...text.matchAll(span)].map(([, count, unit = ""]) => Number(count) * (unitMs[unit.charAt(0)] ?? 0));
    return Math.max(0, Math.round(now - spans.reduce((all, ms) => all + ms, 0)));
  }
  const [found, day, hour = "0", rest = "00", zone = ""] = moment.exec(text) ?? [];
  const on = (date: string): number => Date.parse(`${date}T${hour.padStart(2, "0")}:${rest}${zone.toUpperCase()}`);
  const daysAgo = (days: number): number => {
    const date = new Date(now);
    date.setDate(date.getDate() - days);
    return on(date.toLocaleDateString("sv"));
  };
  const isDate = day !== undefined && /^\d/.test(day);
  const isYesterday = day === "yesterday" || (!day && daysAgo(0) > now);
  const time = isDate ? on(day) : daysAgo(isYesterday ? 1 : 0);
  // `Date.parse` takes 30 February for a day in March.
  const exists = !isDate || new Date(day).toJSON()?.startsWith(day);
  if (!found || !exists || Number.isNaN(time)) {
    throw new InvalidArgumentError("It must be such as 8h, 2d, 22:00, yesterday or 2026-03-01.");
  }
  if (time > now) throw new InvalidArgumentError("That is in the future.");
  return time;
}
