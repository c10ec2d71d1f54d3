import * as z from "zod/mini";
import { cut, splitHead, withBytes } from "./json.ts";
import { label, type Named, named } from "./news.ts";

/** A message. Its `id` is its sender's own, and each other id in it is a {@link reference}. */
export interface Mail {
  readonly type: "mail";
  readonly id: string;
  readonly from: Named;
  readonly to: { readonly agent: string } | { readonly room: string };
  readonly question: boolean;
  readonly content: string;
  readonly data?: unknown;
  readonly expiresAt: number;
  readonly wake: boolean;
  /** The recipient's agents that a room message wakes, where that is not all or none. */
  readonly wakes?: readonly string[];
  readonly expectsReply: boolean;
  readonly closingWords?: boolean;
  readonly late?: boolean;
  readonly provisional?: boolean;
  readonly hops: number;
  readonly chain?: string;
  readonly job?: boolean;
  readonly replyTo?: string;
  readonly thread?: string;
  readonly answers?: readonly string[];
  readonly files: readonly { readonly name: string; readonly bytes: number }[];
}

const fates = [
  "delivered",
  "held",
  "refused",
  "expired",
  "unknown",
  "full",
  "unfit",
  "silence",
  "no-reply",
  "withheld",
  "turn-failed",
  "interrupted",
  "stopped",
  "failed",
] as const;

/** A word and no sentence, so that the reader's side writes what its model is told. */
export type Fate = (typeof fates)[number];

/** What became of one of the recipient's messages. */
export interface Report {
  readonly type: "report";
  readonly id: string;
  readonly fate: Fate;
  /** Which member of a room has it. */
  readonly agent?: string;
  /** The provider's error, if its owner lets that cross. */
  readonly detail?: string;
}

export type Parcel = Mail | Report;

/** The files of one message. Each side holds them in memory for a moment. */
export const mostFileBytes: number = 100 * 1024 ** 2;

const id = z.string().check(z.regex(/^[a-z0-9-]{1,57}$/));
const reference = z.string().check(z.regex(/^[0-9a-f]{6}-[a-z0-9-]{1,57}$/));
const optionalReference = z.catch(z.optional(reference), undefined);
const flag = z.optional(z.boolean());

const parcel: z.ZodMiniType<Parcel> = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("mail"),
    id,
    from: named,
    to: z.union([z.object({ agent: label }), z.object({ room: label })]),
    question: z.boolean(),
    content: z.string(),
    data: z.optional(z.unknown()),
    expiresAt: z.number(),
    wake: z.boolean(),
    wakes: z.optional(z.array(label).check(z.maxLength(1000))),
    expectsReply: z.boolean(),
    closingWords: flag,
    late: flag,
    provisional: flag,
    hops: z.int(),
    chain: optionalReference,
    job: flag,
    replyTo: optionalReference,
    thread: optionalReference,
    answers: z.catch(z.optional(z.array(reference).check(z.maxLength(100))), []),
    files: z.array(z.object({ name: label, bytes: z.int().check(z.gte(0)) })).check(z.maxLength(20)),
  }),
  z.object({
    type: z.literal("report"),
    id,
    fate: z.catch(z.enum(fates), "failed"),
    agent: z.optional(label),
    detail: z.optional(z.string().check(z.maxLength(1000))),
  }),
]);

export function encodeParcel(head: Parcel, files: readonly Buffer[] = []): Buffer {
  return withBytes(head, files);
}

export function decodeParcel(bytes: Buffer): { readonly head: Parcel; readonly files: Buffer[] } | undefined {
  const found = splitHead(parcel, bytes);
  if (!found) return undefined;
  const lengths = found.head.type === "mail" ? found.head.files.map((file) => file.bytes) : [];
  const isWhole = lengths.reduce((sum, length) => sum + length, 0) === found.rest.length;
  return isWhole ? { head: found.head, files: cut(found.rest, lengths) } : undefined;
}

/** How every member names a message: its author's tag, and its id on the author's bridge. */
export function toReference(ownTag: string, localId: string): string {
  return /^[0-9a-f]{6}-/.test(localId) ? localId : `${ownTag}-${localId}`;
}

export function fromReference(ownTag: string, reference: string): string {
  return reference.startsWith(`${ownTag}-`) ? reference.slice(ownTag.length + 1) : reference;
}
