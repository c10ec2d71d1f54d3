import * as z from "zod/mini";
import { attachmentList } from "./attachment.ts";
import { Format, nestsDeeperThan } from "./codec.ts";
import { idPattern } from "./ids.ts";
import type { Destination, Header, Message, Order, Origin, Receipt } from "./message.ts";

/** All that mailboxes and the log hold. */
export type Envelope = Message | Receipt | Order;

/** In stored mail with attachments, `content` may go on from `noteAt` with a note that is no part of it. */
type WireMessage = Message & { readonly noteAt?: number };

/** Mail of a later version or an unknown kind, which a later release can read. */
export interface Newer {
  readonly kind: "newer";
  readonly header?: Header;
}

/** What no release can show. It has a header if it is somebody's mail, and not only noise. */
export interface Unreadable {
  readonly kind: "unreadable";
  readonly header?: Header;
}

const id = z.string().check(z.regex(idPattern));
const label = z.string().check(z.minLength(1), z.maxLength(255));
const flag = z.optional(z.boolean());
const time = z.number().check(z.gte(0), z.lte(8.64e15));

/** A kind that a later version adds counts as the less trusted one. */
export const origin: z.ZodMiniType<Origin> = z.object({
  kind: z.catch(z.enum(["member", "outside"]), "outside"),
  name: label,
});

export const destination: z.ZodMiniType<Destination> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("agent"), id: label, name: label }),
  z.object({ type: z.literal("room"), project: label, room: label, recipients: z.int() }),
]);

const header = z.object({
  kind: label,
  id,
  from: z.object({
    id: label,
    name: label,
    host: label,
    project: label,
    folder: z.catch(z.optional(z.string().check(z.maxLength(512))), undefined),
    branch: z.catch(z.optional(label), undefined),
  }),
  to: destination,
  expiresAt: time,
  content: z.catch(z.optional(z.string()), undefined),
});

const message = z.extend(header, {
  kind: z.enum(["message", "question", "notice"]),
  origin: z.optional(origin),
  signature: z.catch(z.optional(z.object({ readers: z.array(label), proof: label })), undefined),
  content: z.string(),
  data: z.optional(z.unknown()),
  attachments: z.catch(z.optional(attachmentList), undefined),
  noteAt: z.catch(z.optional(z.int()), undefined),
  timestamp: time,
  wake: z.boolean(),
  hops: z.int().check(z.gte(0)),
  chain: z.optional(id),
  job: flag,
  wakes: z.optional(z.array(label)),
  gather: flag,
  patient: flag,
  expectsReply: flag,
  ending: z.catch(z.optional(z.enum(["closing-words", "no-answer", "failed"])), undefined),
  late: flag,
  provisional: flag,
  spawnTask: flag,
  replyTo: z.optional(id),
  thread: z.optional(id),
  answers: z.optional(z.array(id)),
  parts: z.optional(z.record(label, z.unknown())),
  requires: z.optional(z.array(label)),
  temporary: z.optional(z.boolean()),
});

const receipt = z.object({
  kind: z.literal("receipt"),
  id,
  state: z.enum(["delivered", "expired"]),
  agent: label,
  messages: z.array(id),
  timestamp: time,
});

const stopWaiting = z.object({ kind: z.literal("release"), id, question: id });
const interrupt = z.object({ kind: z.literal("interrupt"), id, run: label });
const nudge = z.object({ kind: z.literal("nudge"), id, feature: label, note: z.optional(z.unknown()) });

// Every message passes this schema, so it is compiled. That takes milliseconds, which start-up should not pay.
const format = new Format<WireMessage | Receipt | Order>(
  1,
  z.lazy(() => z.compile(z.discriminatedUnion("kind", [message, receipt, stopWaiting, interrupt, nudge]))),
);

/** Turning `data` back into text overflows the stack some thousands of levels down. Earlier senders had no limit. */
const deepestShown = 1000;

export function encodeEnvelope(envelope: Envelope): string {
  return format.encode(envelope);
}

function withoutNote({ noteAt, ...message }: WireMessage): Message {
  return message.attachments ? { ...message, content: message.content.slice(0, noteAt) } : message;
}

export function decodeEnvelope(body: string): Envelope | Newer | Unreadable {
  const decoded = format.decode(body);
  if (decoded.value) {
    const value = "noteAt" in decoded.value ? withoutNote(decoded.value) : decoded.value;
    const tooDeep = isMessage(value) && nestsDeeperThan([value.data, value.parts], deepestShown);
    return tooDeep ? { kind: "unreadable", header: value } : value;
  }
  const known = header.safeParse(decoded.json).data;
  const isNewKind = known !== undefined && !message.shape.kind.safeParse(known.kind).success;
  return { kind: decoded.fault === "newer" || isNewKind ? "newer" : "unreadable", header: known };
}

export function isMessage(decoded: Envelope | Newer | Unreadable): decoded is Message {
  return "content" in decoded;
}

/** The header of any mail, whether or not this version can read the rest. */
export function headerOf(decoded: Envelope | Newer | Unreadable): Header | undefined {
  if (isMessage(decoded)) return decoded;
  return "header" in decoded ? decoded.header : undefined;
}
