import { BridgeError } from "@bridge-harness/core";
import * as z from "zod/mini";
import { parse } from "./json.ts";
import { base64url, digest } from "./keys.ts";
import { hexId, type Member, member, memberName } from "./members.ts";

/** How to reach a relay. These are all that a code can set on the machine that takes it. */
export interface RelayAccess {
  readonly url: string;
  readonly token?: string;
  readonly user?: string;
  readonly password?: string;
  readonly prefix?: string;
  readonly domain?: string;
  /** These four are the contents of files. */
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
  readonly creds?: string;
}

export interface Code {
  readonly share: string;
  /** Pins the key that signs the member list. */
  readonly creator: Member;
  readonly name: string;
  readonly secret: string;
  readonly expiresAt: number;
  readonly relay: RelayAccess;
}

export const longestCode: number = 96 * 1024;

const start = "bhs1_";
const text = z.optional(z.string());

const code: z.ZodMiniType<Code> = z.object({
  share: hexId,
  creator: member,
  name: memberName,
  secret: base64url(22),
  expiresAt: z.number(),
  relay: z.object({
    url: z.string().check(z.regex(/^[a-z+]+:\/\/\S/i)),
    ...{ token: text, user: text, password: text, prefix: text, domain: text },
    ...{ ca: text, cert: text, key: text, creds: text },
  }),
});

const checksum = (body: string): string => digest(body).slice(0, 6);

export function encodeCode(contents: Code): string {
  const body = Buffer.from(JSON.stringify(contents)).toString("base64url");
  return `${start}${body}${checksum(body)}`;
}

/** A chat or a mail program may have wrapped or quoted it, and it may be there twice, or among other words. */
function findCode(typed: string): Code | undefined {
  for (const rest of typed
    .replace(/[^\w-]/g, "")
    .split(start)
    .slice(1)) {
    const bytes = Buffer.from(rest, "base64url");
    for (const { index } of bytes.toString("latin1").matchAll(/}/g)) {
      const json = bytes.subarray(0, index + 1);
      const body = json.toString("base64url");
      if (rest.startsWith(`${body}${checksum(body)}`)) return parse(code, json.toString());
    }
  }
  return undefined;
}

/** Whether `typed` has the start of a code, and not yet its end. */
export const isPartOfCode = (typed: string): boolean => typed.includes(start) && !findCode(typed);

export function decodeCode(typed: string): Code {
  const found = findCode(typed);
  if (found) return found;
  const cause = typed.includes(start) ? "the code is cut short or was changed" : `a code starts with ${start}`;
  throw new BridgeError("INVALID_INPUT", `${cause}. Copy the whole of what \`share invite\` printed.`);
}
