import * as z from "zod/mini";
import { cut, splitHead, withBytes } from "./json.ts";
import { base64url, isSignedBy, type Keys, type PublicKeys, signatureBytes, signatureOf } from "./keys.ts";
import { hexId, type Member, member, type SignedList, signedList } from "./members.ts";
import { type News, news } from "./news.ts";

/** A parcel travels as consecutive pieces, each of which has a sequence number. */
export interface Piece {
  readonly seq: number;
  readonly last: boolean;
  readonly bytes: Buffer;
}

/** Why the creator turns someone away. */
export type Verdict = "unknown" | "expired" | "used" | "full" | "revoked" | "ended";

export interface Contents {
  /** The sender has stored every piece of the recipient's up to this one. This is the signed receipt. */
  readonly stored?: number;
  /** The recipient has confirmed the sender's pieces up to this one, so they will never come again. */
  readonly floor?: number;
  /** The versions that the sender has of the member list, and of the recipient's news. */
  readonly knows?: { readonly list: number; readonly news: number };
  readonly news?: News;
  readonly list?: SignedList;
  readonly join?: { readonly secret: string; readonly member: Member };
  readonly verdict?: Verdict;
  readonly leaving?: boolean;
}

export interface Packet extends Contents {
  readonly share: string;
  readonly from: string;
  readonly to: string;
  readonly pieces: readonly Piece[];
}

/** Nothing in it may be acted on before `isFrom` has said yes, but for a list, which has its own signature. */
export interface Unverified {
  readonly packet: Packet;
  isFrom(keys: PublicKeys): boolean;
}

/** With the header and in base64, that stays under the 1 MB that a default NATS server carries. */
export const packetBytes: number = 256 * 1024;
export const mostPieces = 256;

const count = z.int().check(z.gte(0));

const header = z.object({
  share: hexId,
  from: hexId,
  to: hexId,
  pieces: z.array(z.object({ seq: count, last: z.boolean(), length: count })).check(z.maxLength(mostPieces)),
  stored: z.optional(count),
  floor: z.optional(count),
  knows: z.optional(z.object({ list: count, news: count })),
  // News that this version cannot read must not cost the mail that came with it.
  news: z.catch(z.optional(news), undefined),
  list: z.optional(signedList),
  join: z.optional(z.object({ secret: base64url(22), member })),
  verdict: z.optional(z.enum(["unknown", "expired", "used", "full", "revoked", "ended"])),
  leaving: z.optional(z.boolean()),
});

/** The signature, and then the exact bytes that it covers. The whole is then encrypted for the recipient. */
export function signPacket(keys: Keys, { pieces, ...rest }: Packet): Buffer {
  const head = { ...rest, pieces: pieces.map(({ seq, last, bytes }) => ({ seq, last, length: bytes.length })) };
  const body = withBytes(
    head,
    pieces.map(({ bytes }) => bytes),
  );
  return Buffer.concat([signatureOf(keys, "packet", body), body]);
}

export function readPacket(plain: Buffer): Unverified | undefined {
  const body = plain.subarray(signatureBytes);
  const found = splitHead(header, body);
  if (!found) return undefined;
  const { head, rest } = found;
  const runs = cut(
    rest,
    head.pieces.map(({ length }) => length),
  );
  const pieces = head.pieces.map(({ seq, last }, index) => ({ seq, last, bytes: runs[index] ?? Buffer.alloc(0) }));
  return {
    packet: { ...head, pieces },
    isFrom: (keys) => isSignedBy(keys, "packet", body, plain.subarray(0, signatureBytes)),
  };
}
