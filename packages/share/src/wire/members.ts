import { BridgeError } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import { parse } from "./json.ts";
import { base64url, digest, isSignedBy, type Keys, type PublicKeys, publicKeys, signatureOf } from "./keys.ts";

export interface Member {
  readonly name: string;
  readonly keys: PublicKeys;
}

/** Who is in a share. Only a higher version replaces it, so an old one cannot be replayed. */
export interface MemberList {
  readonly share: string;
  readonly version: number;
  readonly members: readonly Member[];
}

/** The exact text that the creator signed. */
export interface SignedList {
  readonly text: string;
  readonly signature: string;
}

export const mostMembers = 20;

const namePattern = /^[\p{Ll}\p{Lo}\p{Nd}][\p{Ll}\p{Lo}\p{Mc}\p{Mn}\p{Nd}._-]{0,23}$/u;

export const memberName: z.ZodMiniType<string> = z.string().check(z.regex(namePattern));
export const hexId: z.ZodMiniType<string> = z.string().check(z.regex(/^[0-9a-f]{32}$/));
export const member: z.ZodMiniType<Member> = z.object({ name: memberName, keys: publicKeys });
export const signedList: z.ZodMiniType<SignedList> = z.object({ text: z.string(), signature: base64url(86) });

const memberList = z.object({
  share: hexId,
  version: z.int().check(z.positive()),
  members: z.array(member).check(z.maxLength(mostMembers)),
});

/** A member's name as it is spelled from then on. */
export function nameOf(typed: string): string {
  const name = typed.trim().toLowerCase().normalize("NFC").replace(/^@/, "").replace(/\s+/g, "-");
  if (namePattern.test(name)) return name;
  const rule = "takes 1 to 24 letters, digits, dots, hyphens and underscores";
  throw new BridgeError("INVALID_INPUT", `${quote(typed)} cannot be a member's name, which ${rule}.`);
}

/**
 * A member's id, which is also their fingerprint. With other keys or another name it is another member, who is held
 * like any newcomer. So not even the creator can take over a name that has been allowed.
 */
export function idOf(share: string, { name, keys }: Member): string {
  return digest(share, name, keys.sign, keys.seal);
}

/** Starts the ids of a member's messages and agents on every other bridge, so that they can collide with nobody's. */
export const tagOf = (id: string): string => id.slice(0, 6);

export function isUnambiguous({ share, members }: Omit<MemberList, "version">): boolean {
  const tags = new Set(members.map((each) => tagOf(idOf(share, each))));
  return tags.size === members.length && new Set(members.map(({ name }) => name)).size === members.length;
}

export function signList(keys: Keys, list: MemberList): SignedList {
  const text = JSON.stringify(list);
  return { text, signature: signatureOf(keys, "members", Buffer.from(text)).toString("base64url") };
}

export function verifyList(share: string, creator: Member, { text, signature }: SignedList): MemberList | undefined {
  if (!isSignedBy(creator.keys, "members", Buffer.from(text), Buffer.from(signature, "base64url"))) return undefined;
  const list = parse(memberList, text);
  return list?.share === share && isUnambiguous(list) ? list : undefined;
}
