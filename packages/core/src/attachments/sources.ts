import { createHash } from "node:crypto";
import { open, stat } from "node:fs/promises";
import { basename, extname, resolve } from "node:path";
import { BridgeError, hasCode, messageOf, printable, quote } from "@bridge-harness/system";
import { largestAttachment, mostAttachments } from "../limits.ts";
import { type Attachment, attachmentSchema } from "../protocol/attachment.ts";

/**
 * A path, `git:diff` for the uncommitted work, a file under another name, bytes with a name, or an attachment that is
 * already stored. A stream is gathered in memory, and a file is not.
 */
export type Attachable =
  | string
  | { readonly name: string; readonly path: string }
  | { readonly name: string; readonly content: string | Uint8Array | AsyncIterable<Uint8Array> }
  | Attachment;

/** Bytes that have been measured and hashed, and can be read again. */
export interface Source {
  readonly attachment: Attachment;
  /** Each is of this size but the last, and is valid only until the next is asked for. */
  chunks(chunkBytes: number): AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** What `quote` shows whole, so that a reader can name it. */
const longestName = 80;

export function checkCount(files: readonly unknown[]): void {
  if (files.length <= mostAttachments) return;
  const cause = `there are ${files.length} attachments, and the limit is ${mostAttachments}`;
  throw new BridgeError("TOO_MANY_ATTACHMENTS", `${cause}. Send fewer, or an archive of them.`);
}

/** A stored attachment is given back as it is. */
export async function sourceOf(file: Attachable, cwd: string): Promise<Source | Attachment> {
  if (typeof file === "string") return fromFile(basename(file), resolve(cwd, file));
  if (typeof file?.name === "string" && "content" in file) return fromContent(file.name, file.content);
  const stored = attachmentSchema.safeParse(file).data;
  if (stored) return stored;
  if (typeof file?.name === "string" && "path" in file) return fromFile(file.name, resolve(cwd, file.path));
  throw new BridgeError("INVALID_INPUT", "attach takes paths, { name, content }, { name, path } or attachments.");
}

/** Short, on one line, and unlike each of `taken`. */
export function distinctName(wanted: string, taken: readonly string[]): string {
  const clean = printable(wanted.normalize("NFC").replace(/\s+/g, " ").trim()) || "attachment";
  const extension = extname(clean).slice(0, 12);
  for (let number = 1; ; number++) {
    const ending = `${number > 1 ? `-${number}` : ""}${extension}`;
    const stem = clean.slice(0, Math.min(clean.length - extname(clean).length, longestName - ending.length));
    const name = `${stem.replace(/\p{Cs}$/u, "")}${ending}`;
    if (!taken.includes(name)) return name;
  }
}

export async function fromFile(name: string, path: string): Promise<Source> {
  try {
    const found = await stat(path);
    if (!found.isFile()) {
      const what = found.isDirectory() ? "a folder. Attach its files, or an archive of it" : "not a regular file";
      throw new BridgeError("INVALID_INPUT", `${printable(JSON.stringify(path))} is ${what}.`);
    }
    checkSize(name, found.size);
    return await measured(name, (chunkBytes) => fileChunks(path, found.size, chunkBytes));
  } catch (error) {
    throw error instanceof BridgeError ? error : unreadable(path, error);
  }
}

export function unreadable(path: string, error: unknown): BridgeError {
  const cause = hasCode(error, "ENOENT") ? "there is no such file" : printable(messageOf(error));
  return new BridgeError("INVALID_INPUT", `cannot attach ${printable(JSON.stringify(path))}: ${cause}.`, {
    cause: error,
  });
}

/** Stops at `bytes`, so a log that is still growing is the same file each time. */
async function* fileChunks(path: string, bytes: number, chunkBytes: number): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const buffer = Buffer.allocUnsafe(chunkBytes);
    for (let at = 0; at < bytes; at += chunkBytes) {
      const { bytesRead } = await file.read(buffer, 0, Math.min(chunkBytes, bytes - at), at);
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

export async function fromContent(
  name: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<Source> {
  const whole = await gathered(name, content);
  return measured(name, function* (chunkBytes) {
    for (let at = 0; at < whole.length; at += chunkBytes) yield whole.subarray(at, at + chunkBytes);
  });
}

async function gathered(name: string, content: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<Buffer> {
  if (typeof content === "string") return gathered(name, Buffer.from(content));
  if (content instanceof Uint8Array) {
    checkSize(name, content.length);
    return Buffer.from(content.buffer, content.byteOffset, content.length);
  }
  // Only the pages that are written to take memory.
  const room = Buffer.allocUnsafe(largestAttachment);
  let bytes = 0;
  for await (const part of content) {
    const piece = await gathered(name, part);
    checkSize(name, bytes + piece.length);
    bytes += piece.copy(room, bytes);
  }
  return room.subarray(0, bytes);
}

async function measured(name: string, chunks: Source["chunks"]): Promise<Source> {
  const hash = createHash("sha256");
  let bytes = 0;
  for await (const chunk of chunks(256 * 1024)) {
    hash.update(chunk);
    bytes += chunk.length;
  }
  return { attachment: { name, bytes, sha256: hash.digest("hex") }, chunks };
}

function checkSize(name: string, bytes: number): void {
  if (bytes <= largestAttachment) return;
  const cause = `${quote(name)} has ${bytes} bytes or more, and the limit on an attachment is 25 MiB (${largestAttachment})`;
  throw new BridgeError("ATTACHMENT_TOO_LARGE", `${cause}. Compress it, or send a part.`);
}
