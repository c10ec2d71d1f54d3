import type { Entry, HistoryLimits, Key, Limits, NewEntry, Page, PageQuery } from "@bridge-harness/core";
import * as z from "zod/mini";
import type { RetentionOffer } from "./retention.ts";

/** Named in the path of the handshake, `/v2`. A daemon serves only its own version. */
export const wireVersion = 2;

/** A frame is a JSON array of requests, or of replies. This holds the largest message that settings allow. */
export const largestFrame: number = 16 * 1024 * 1024;

/** The daemon pings this often. Either side gives up after {@link missedBeats} with no byte from the other. */
export const beatMs = 2000;
export const missedBeats = 3;

export type StoreLimits = Pick<Limits, "unreadMessages">;

export type Call =
  | { op: "hello"; session: string; limits: StoreLimits; retention: RetentionOffer }
  | { op: "getRetention" }
  | { op: "setRetention"; limits: HistoryLimits }
  | { op: "time" }
  | { op: "logSize" }
  | { op: "append"; entry: NewEntry; mailboxes: readonly string[] }
  /** Answered with what the mailbox holds after this position. If that is nothing, new mail first comes as events. */
  | { op: "fetch"; mailbox: string; after: number }
  | { op: "cancel"; request: number }
  | { op: "ack"; mailbox: string; ids: readonly string[] }
  | { op: "count"; mailboxes: readonly string[] }
  | { op: "page"; query: PageQuery }
  /** Answered at once. Events with the same `n` follow. */
  | { op: "follow" }
  | { op: "watch"; prefix: Key }
  | { op: "put"; key: Key; value?: string; bulk?: boolean }
  | { op: "get"; key: Key }
  | { op: "list"; prefix: Key }
  | { op: "claim"; key: Key; note: string }
  | { op: "release"; key: Key }
  | { op: "notes"; keys: readonly Key[] };

export interface Failure {
  readonly code: string;
  readonly detail: string;
}

/** `n` is the number that the request carried. With neither `error` nor `event`, it is the result. */
export interface Reply {
  readonly n: number;
  readonly result?: unknown;
  readonly error?: Failure;
  readonly event?: unknown;
}

export interface Fetched {
  readonly entries: readonly Entry[];
  readonly after: number;
}

const strings = z.array(z.string());

export const failure: z.ZodMiniType<Failure> = z.object({ code: z.string(), detail: z.string() });
export const entry: z.ZodMiniType<Entry> = z.object({ id: z.string(), body: z.string() });

export const replies: z.ZodMiniType<Reply[]> = z.compile(
  z.array(
    z.object({
      n: z.number(),
      result: z.optional(z.unknown()),
      error: z.optional(failure),
      event: z.optional(z.unknown()),
    }),
  ),
);

export const results: {
  readonly none: z.ZodMiniType<unknown>;
  readonly number: z.ZodMiniType<number>;
  readonly flag: z.ZodMiniType<boolean>;
  readonly strings: z.ZodMiniType<string[]>;
  readonly numbers: z.ZodMiniType<number[]>;
  readonly value: z.ZodMiniType<string | undefined>;
  readonly notes: z.ZodMiniType<(string | null)[]>;
  readonly fetched: z.ZodMiniType<Fetched>;
  readonly page: z.ZodMiniType<Page>;
} = {
  none: z.unknown(),
  number: z.number(),
  flag: z.boolean(),
  strings,
  numbers: z.array(z.number()),
  value: z.optional(z.string()),
  notes: z.array(z.nullable(z.string())),
  fetched: z.compile(z.object({ entries: z.array(entry), after: z.number() })),
  page: z.object({ entries: z.array(entry), next: z.optional(z.string()) }),
};

/** Undefined unless the text is JSON of this shape. */
export function parse<T>(schema: z.ZodMiniType<T>, text: string): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
