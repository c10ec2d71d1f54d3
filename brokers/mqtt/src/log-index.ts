import * as z from "zod/mini";
import { endOfHour } from "./clock.ts";
import type { Reader } from "./reader.ts";
import { decodeJson } from "./stored.ts";
import { lastLevel, topics } from "./topics.ts";

/** Entries that one connection logged within one hour, few enough for any server to replay. */
export interface Segment {
  readonly id: string;
  readonly hour: number;
  /** No entry's stamp is outside these two. */
  first: number;
  last: number;
  bytes: number;
}

const Summary = z.object({ first: z.number(), last: z.number(), bytes: z.number() });

export function encodeSegment({ first, last, bytes, hour }: Segment, sealed: boolean): string {
  return JSON.stringify({ first, last: sealed ? last : endOfHour(hour), bytes });
}

export const entriesOf = ({ hour, id }: Segment): string => topics.logEntry(hour, id, "+");

/** The one that ends latest comes first. */
export async function readSegments(reader: Reader, hour: number | "+"): Promise<Segment[]> {
  const segments = [...(await reader.read([topics.segments(hour)]))].flatMap(([topic, payload]) => {
    const summary = decodeJson(Summary, payload);
    const place = { id: lastLevel(topic), hour: Number(topic.split("/")[1]) };
    return summary && /^\w+$/.test(place.id) && topic === topics.segment(place.hour, place.id)
      ? [{ ...summary, ...place }]
      : [];
  });
  return segments.sort((a, b) => b.last - a.last || b.first - a.first);
}

/** The hours in which anything was logged, newest first. */
export async function readHours(reader: Reader): Promise<number[]> {
  const hours = [...(await reader.read([topics.hours])).keys()].map((topic) => Number(lastLevel(topic)));
  return [...new Set(hours)].filter(Number.isSafeInteger).sort((a, b) => b - a);
}
