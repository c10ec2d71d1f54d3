import * as z from "zod/mini";
import type { Broker, Mail, NewEntry } from "../broker.ts";
import { compiledOnUse, decode, protocolVersion } from "./codec.ts";
import { fold, lobby } from "./names.ts";

export interface Sender {
  readonly id: string;
  readonly name: string;
  readonly host: string;
  readonly project: string;
}

export type Destination =
  | { readonly type: "agent"; readonly id: string; readonly name: string }
  | { readonly type: "room"; readonly project: string; readonly room: string; readonly recipients: number };

export interface Message {
  /** A `question` comes from `ask`, whose caller is waiting. A `notice` comes from the bridge itself. */
  readonly kind: "message" | "question" | "notice";
  readonly id: string;
  readonly from: Sender;
  readonly to: Destination;
  readonly content: string;
  /** Any JSON value, for programs. */
  readonly data?: unknown;
  /** Milliseconds since 1970 on the sender's clock. Order never depends on it. */
  readonly timestamp: number;
  readonly expiresAt: number;
  readonly wake: boolean;
  /** 1 after a human prompt, and one more than the mail that started the sender's turn otherwise. */
  readonly hops: number;
  readonly replyTo?: string;
  /** The first message of the chain of replies. */
  readonly thread?: string;
  /** The recipient's direct messages that the sender had been handed and not yet answered. */
  readonly answers?: readonly string[];
}

/** Logged when messages leave a mailbox. */
export interface Receipt {
  readonly kind: "receipt";
  readonly id: string;
  readonly state: "delivered" | "expired";
  /** Whose mailbox. */
  readonly agent: string;
  readonly messages: readonly string[];
  readonly timestamp: number;
}

/** Ends the wait for an answer to `question`, because the waits form a ring. No model sees it. */
export interface Release {
  readonly kind: "release";
  readonly id: string;
  readonly question: string;
}

export type Envelope = Message | Receipt | Release;

const id = z.string().check(z.regex(/^[a-z0-9-]{1,64}$/));
const label = z.string().check(z.minLength(1), z.maxLength(255));
const time = z.number().check(z.gte(0), z.lte(8.64e15));

const envelope: z.ZodMiniType<Envelope> = compiledOnUse(() =>
  z.discriminatedUnion("kind", [
    z.object({
      kind: z.enum(["message", "question", "notice"]),
      id,
      from: z.object({ id: label, name: label, host: label, project: label }),
      to: z.discriminatedUnion("type", [
        z.object({ type: z.literal("agent"), id: label, name: label }),
        z.object({ type: z.literal("room"), project: label, room: label, recipients: z.int() }),
      ]),
      content: z.string(),
      data: z.optional(z.unknown()),
      timestamp: time,
      expiresAt: time,
      wake: z.boolean(),
      hops: z.int().check(z.gte(0)),
      replyTo: z.optional(id),
      thread: z.optional(id),
      answers: z.optional(z.array(id)),
    }),
    z.object({
      kind: z.literal("receipt"),
      id,
      state: z.enum(["delivered", "expired"]),
      agent: label,
      messages: z.array(id),
      timestamp: time,
    }),
    z.object({ kind: z.literal("release"), id, question: id }),
  ]),
);

export function decodeEnvelope(body: string): Envelope | "newer" | "garbage" {
  return decode(envelope, body);
}

export function isMessage(decoded: Envelope | "newer" | "garbage"): decoded is Message {
  return typeof decoded === "object" && "content" in decoded;
}

/** The tags that history is looked up by. */
export const tag = {
  /** The message, its receipts and its answers. */
  about: (message: string): string => `m:${message}`,
  thread: (root: string): string => `t:${root}`,
  agent: (agent: string): string => `a:${agent}`,
  room: (project: string, room: string): string => `r:${room} ${fold(project)}`,
};

/** The ids that a message counts as an answer to. */
export function answered(message: Message): readonly string[] {
  return [...(message.replyTo ? [message.replyTo] : []), ...(message.answers ?? [])];
}

function tagsOf(message: Message): string[] {
  const { id, from, to, thread } = message;
  const tags = answered(message).map(tag.about);
  tags.push(tag.about(id), tag.agent(from.id), to.type === "agent" ? tag.agent(to.id) : tag.room(to.project, to.room));
  if (thread) tags.push(tag.thread(thread));
  return tags;
}

export function toEntry(value: Envelope): NewEntry {
  const body = JSON.stringify({ v: protocolVersion, ...value });
  if (isMessage(value)) return { id: value.id, body, tags: tagsOf(value), text: value.content };
  return { id: value.id, body, tags: value.kind === "receipt" ? value.messages.map(tag.about) : [], text: "" };
}

/** For an entry with a random id: the returned function appends it, and says so the first time that it is called. */
export function appender(
  { id, body, tags, text }: NewEntry,
  mailboxes: readonly string[],
): (broker: Broker) => ReturnType<Mail["append"]> {
  let tries = 0;
  return (broker) => broker.mail.append({ id, body, tags, text, fresh: tries++ === 0 }, mailboxes);
}

/** A destination as `send` takes it. */
export function addressOf(to: Destination): string {
  if (to.type === "agent") return `agent:${to.name}`;
  return to.room === lobby ? "*" : `room:${to.room}`;
}

/** The sender of notices. A reply to it is only logged. */
export const bridgeId = "bridge-harness";

/** A direct message from the bridge itself. It wakes nobody. */
export function notice(id: string, to: Omit<Sender, "host">, content: string, keptMs: number): Message {
  const timestamp = Date.now();
  return {
    kind: "notice",
    id,
    from: { id: bridgeId, name: bridgeId, host: "bridge", project: to.project },
    to: { type: "agent", id: to.id, name: to.name },
    content,
    timestamp,
    expiresAt: timestamp + keptMs,
    wake: false,
    hops: 0,
  };
}
