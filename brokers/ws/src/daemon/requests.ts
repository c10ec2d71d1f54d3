import * as z from "zod/mini";
import type { Call } from "../protocol.ts";
import { historyLimits, savedRetention } from "../retention.ts";

const strings = z.array(z.string());
const name = z.string().check(z.minLength(1), z.maxLength(4096));
const key = z.array(name).check(z.minLength(1), z.maxLength(16));
const positive = z.number().check(z.positive());
const id = z.string().check(z.regex(/^[a-z0-9-]{1,64}$/));

/** A frame, checked only as far as is needed to answer each request in it. */
export const frame: z.ZodMiniType<{ n: number; op: string }[]> = z.compile(
  z.array(z.looseObject({ n: z.int(), op: z.string() })),
);

export const call: z.ZodMiniType<Call> = z.compile(
  z.discriminatedUnion("op", [
    z.object({
      op: z.literal("hello"),
      session: name,
      limits: z.object({ unreadMessages: positive }),
      retention: z.object({ own: historyLimits, saved: z.optional(savedRetention) }),
    }),
    z.object({ op: z.literal("getRetention") }),
    z.object({ op: z.literal("setRetention"), limits: historyLimits }),
    z.object({
      op: z.literal("append"),
      entry: z.object({ id, body: z.string(), tags: strings, text: z.string() }),
      mailboxes: z.array(name),
    }),
    z.object({ op: z.literal("time") }),
    z.object({ op: z.literal("logSize") }),
    z.object({ op: z.literal("fetch"), mailbox: name, after: z.int() }),
    z.object({ op: z.literal("cancel"), request: z.int() }),
    z.object({ op: z.literal("ack"), mailbox: name, ids: strings }),
    z.object({ op: z.literal("count"), mailboxes: z.array(name) }),
    z.object({
      op: z.literal("page"),
      query: z.object({
        before: z.optional(z.string().check(z.regex(/^[1-9]\d{0,14}$/))),
        limit: z.int(),
        tags: z.optional(strings),
        search: z.optional(strings),
      }),
    }),
    z.object({ op: z.literal("follow") }),
    z.object({ op: z.literal("watch"), prefix: key }),
    z.object({ op: z.literal("put"), key, value: z.optional(z.string()), bulk: z.optional(z.boolean()) }),
    z.object({ op: z.literal("get"), key }),
    z.object({ op: z.literal("list"), prefix: key }),
    z.object({ op: z.literal("claim"), key, note: z.string().check(z.maxLength(65_536)) }),
    z.object({ op: z.literal("release"), key }),
    z.object({ op: z.literal("notes"), keys: z.array(key) }),
  ]),
);
