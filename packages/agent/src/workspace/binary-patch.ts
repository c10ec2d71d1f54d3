import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";

const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const bytesPerLine = 52;

/** What follows a file's header in `git diff --binary`: the whole new content, deflated, in base 85. */
export function binaryHunk(before: Buffer | undefined, after: Buffer | undefined): string {
  const packed = deflateSync(after ?? "");
  let lines = "";
  for (let at = 0; at < packed.length; at += bytesPerLine) lines += line(packed.subarray(at, at + bytesPerLine));
  return `index ${blobId(before)}..${blobId(after)}\nGIT binary patch\nliteral ${after?.length ?? 0}\n${lines}\n`;
}

/** It starts with its length, as a letter: `A` is 1 and `z` is 52. */
function line(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let text = digits.charAt(9 + bytes.length);
  for (let at = 0; at < padded.length; at += 4) {
    for (const power of [4, 3, 2, 1, 0]) text += digits.charAt(Math.floor(padded.readUInt32BE(at) / 85 ** power) % 85);
  }
  return `${text}\n`;
}

function blobId(bytes: Buffer | undefined): string {
  return bytes ? createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex") : "0".repeat(40);
}
