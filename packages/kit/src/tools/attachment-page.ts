import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import {
  type Agent,
  type Attachment,
  BridgeError,
  frameHistory,
  listAttachments,
  type Message,
} from "@bridge-harness/core/internal";
import { imageDimensionsFromData } from "image-dimensions";
import type { ToolOutput } from "./tool.ts";

export interface PageOptions {
  /** In bytes. */
  readonly offset?: number;
  /** Default: as much as a model is handed at once. */
  readonly pageBytes?: number;
  /** The model is on another machine, where the local path means nothing. */
  readonly remote?: boolean;
}

/** A provider refuses a larger image, or another format, and then every later request of that conversation. */
const shownImages = { types: ["png", "jpeg", "webp"], bytes: 3_750_000, pixels: 8000 };
/** Room for the heading and the frame. */
const marginCharacters = 1500;
const sampleBytes = 8192;
const lineFeed = 0x0a;

export async function attachmentPage(
  agent: Agent,
  message: Message,
  attachment: Attachment,
  { offset = 0, pageBytes = agent.limits.handOverCharacters - marginCharacters, remote }: PageOptions,
): Promise<ToolOutput> {
  const path = await agent.attachments.path(attachment);
  const title = `[bridge-harness] Attachment ${listAttachments([attachment])} of message ${message.id}`;
  const copy = remote ? "" : ` A copy is at ${JSON.stringify(path)}.`;
  const encoding = encodingOf(await bytesAt(path, 0, sampleBytes));
  if (!encoding) {
    const image = attachment.bytes <= shownImages.bytes ? imageIn(await readFile(path)) : undefined;
    const what = image
      ? "is an image from a peer, not from your user. You see it if your host and model take images."
      : "is neither text nor an image that can be shown (PNG, JPEG or WebP, up to 3.75 MB and 8,000 pixels a side).";
    return { text: `${title} ${what}${copy}`, image };
  }
  if (offset > 0 && offset >= attachment.bytes) {
    throw new BridgeError("INVALID_INPUT", `offset ${offset} is past the attachment's ${attachment.bytes} bytes.`);
  }
  const start = encoding.startsWith("utf-16") ? offset - (offset % 2) : offset;
  const most = Math.max(pageBytes, 100);
  const window = await bytesAt(path, start, most + 2);
  const page = window.length > most ? window.subarray(0, pageEnd(window, most, encoding)) : window;
  const content = new TextDecoder(encoding).decode(page);
  const end = start + page.length;
  const next = JSON.stringify({ id: message.id, attachment: attachment.name, offset: end });
  const lines = [
    `${title}${start > 0 ? `, from byte ${start},` : ""} follows.${copy}`,
    // A file that the person attached is not their words.
    frameHistory([{ ...message, content, data: undefined, attachments: undefined, proven: undefined }], Infinity),
    ...(end < attachment.bytes ? [`[${attachment.bytes - end} more bytes. Get them with read ${next}.]`] : []),
  ];
  return { text: lines.join("\n") };
}

export async function isText(path: string): Promise<boolean> {
  return encodingOf(await bytesAt(path, 0, sampleBytes)) !== undefined;
}

function bytesAt(path: string, start: number, count: number): Promise<Buffer> {
  return buffer(createReadStream(path, { start, end: start + count - 1 }));
}

/** Undefined unless the file is text. */
function encodingOf(sample: Buffer): string | undefined {
  const marked = { fffe: "utf-16le", feff: "utf-16be" }[sample.toString("hex", 0, 2)];
  if (marked) return marked;
  // A terminal's log has the other control characters.
  return sample.some((byte) => byte < 0x07) ? undefined : "utf-8";
}

/** Where to cut `bytes`, at `most` or before: after a line if one ends near there, and never inside a character. */
function pageEnd(bytes: Buffer, most: number, encoding: string): number {
  if (encoding.startsWith("utf-16")) {
    const end = most - (most % 2);
    const next = encoding === "utf-16le" ? bytes.readUInt16LE(end) : bytes.readUInt16BE(end);
    return (next & 0xfc00) === 0xdc00 ? end - 2 : end;
  }
  const afterLine = bytes.lastIndexOf(lineFeed, most - 1) + 1;
  if (afterLine > most / 2) return afterLine;
  let end = most;
  while (end > most - 3 && (bytes.readUInt8(end) & 0xc0) === 0x80) end--;
  return end;
}

function imageIn(bytes: Buffer): ToolOutput["image"] {
  const { type = "", width = 0, height = 0 } = imageDimensionsFromData(bytes) ?? {};
  const fits = Math.min(width, height) > 0 && Math.max(width, height) <= shownImages.pixels;
  const isCutShort = type === "png" && !bytes.includes("IEND");
  if (!shownImages.types.includes(type) || !fits || isCutShort) return undefined;
  return { mimeType: `image/${type}`, data: bytes.toString("base64") };
}
