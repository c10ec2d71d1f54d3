// How a request goes onto a sheet.
import { createHash } from "node:crypto";
import type { Counted, Minute, Sheet } from "./records.ts";
import { added, tokensOf } from "./tally.ts";

const digestLength = 8;
const keptLatest = 16;
const minuteMs = 60_000;

export function digestOf(id: string): string {
  return createHash("sha256").update(id).digest("base64url").slice(0, digestLength);
}

export function hasCounted({ digests }: Pick<Sheet, "digests">, digest: string): boolean {
  for (let at = digests.indexOf(digest); at >= 0; at = digests.indexOf(digest, at + 1)) {
    if (at % digestLength === 0) return true;
  }
  return false;
}

/** The same sheet if it has the request already, unless the request's figures have grown since. */
export function entered(sheet: Sheet, request: Counted): Sheet {
  if (!hasCounted(sheet, request.digest)) {
    const latest = [...sheet.latest, request].slice(-keptLatest);
    return { ...booked(sheet, request, 1), digests: sheet.digests + request.digest, latest };
  }
  const earlier = sheet.latest.find(({ digest }) => digest === request.digest);
  if (!earlier) return sheet;
  const [now, before] = [request.tally, earlier.tally];
  if ((tokensOf(now) - tokensOf(before) || (now.dollars ?? 0) - (before.dollars ?? 0)) <= 0) return sheet;
  const grown = { ...earlier, tally: now };
  const latest = sheet.latest.map((each) => (each === earlier ? grown : each));
  return { ...booked(booked(sheet, earlier, -1), grown, 1), latest };
}

function booked(sheet: Sheet, { at, task, tally }: Counted, sign: 1 | -1): Sheet {
  const isIts = (minute: Minute): boolean =>
    Math.floor(minute.at / minuteMs) === Math.floor(at / minuteMs) &&
    minute.task?.id === task?.id &&
    minute.task?.repository === task?.repository;
  const before = sheet.minutes.find(isIts);
  const minute = { at: Math.max(at, before?.at ?? at), task, tallies: added(before?.tallies ?? [], tally, sign) };
  const { account } = sheet;
  return {
    ...sheet,
    minutes: [...sheet.minutes.filter((each) => each !== before), minute],
    account: { ...account, revision: account.revision + 1, tallies: added(account.tallies, tally, sign) },
  };
}
