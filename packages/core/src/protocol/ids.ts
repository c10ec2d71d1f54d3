import { createHash, randomInt } from "node:crypto";

// No i, l, o or u: models and people copy these ids by hand.
const alphabet = "0123456789abcdefghjkmnpqrstvwxyz";

/** What the id of a message or a receipt may be. */
export const idPattern: RegExp = /^[a-z0-9-]{1,64}$/;

/** Five unguessable bits a character. */
export function randomId(length = 12): string {
  let id = "";
  while (id.length < length) id += alphabet[randomInt(alphabet.length)];
  return id;
}

/**
 * For a message or a receipt. Those of one second start alike, so that a broker's index of them grows in one place:
 * with wholly random ids, each commit would rewrite a page of it for every entry.
 */
export function entryId(): string {
  const second = Math.floor(Date.now() / 1000);
  return `${alphabet[(second >> 5) & 31]}${alphabet[second & 31]}${randomId(10)}`;
}

/** The same id for the same parts, so that two clients doing one job write one entry. */
export function derivedId(...parts: readonly string[]): string {
  const digest = createHash("sha256").update(JSON.stringify(parts)).digest().subarray(0, 12);
  return Array.from(digest, (byte) => alphabet[byte % alphabet.length]).join("");
}
