import { extname } from "node:path";
import { buffer } from "node:stream/consumers";
import { type Part, type Task, TaskState } from "@a2a-js/sdk";
import { type Attachment, type Attachments, listAttachments } from "@bridge-harness/core/internal";
import { hasCode, quote } from "@bridge-harness/system";
import { getMimeType } from "hono/utils/mime";
import * as z from "zod/mini";

/** What a message says, in the bridge's terms. */
export interface Words {
  readonly content: string;
  readonly data?: unknown;
  readonly attachments?: readonly Attachment[];
}

interface Received {
  readonly content: string;
  readonly data: unknown;
  readonly attach: readonly { readonly name: string; readonly content: Buffer }[];
}

export const isUnderWay = ({ status }: Task): boolean =>
  status?.state === TaskState.TASK_STATE_SUBMITTED || status?.state === TaskState.TASK_STATE_WORKING;

/** The key in a message's metadata under which two bridges carry on one hop count. */
export const hopsKey = "bridge-harness/hops";

export function hopsIn(metadata: Readonly<Record<string, unknown>> | undefined): number {
  return z.int().check(z.gte(1), z.lte(1e6)).safeParse(metadata?.[hopsKey]).data ?? 1;
}

/** A file that is given by its URL is never fetched: the reader is told the URL. Several data parts make an array. */
export function fromParts(parts: readonly Part[]): Received {
  const texts = parts.flatMap(({ content, filename }) => {
    if (content?.$case === "text") return content.value;
    if (content?.$case !== "url") return [];
    return `[${filename ? `The file ${quote(filename)}` : "A file"}, not fetched: ${JSON.stringify(content.value)}]`;
  });
  const data = parts.flatMap(({ content }): unknown[] => (content?.$case === "data" ? [content.value] : []));
  const attach = parts.flatMap(({ content, filename }) =>
    content?.$case === "raw" ? { name: filename.trim() || "file", content: content.value } : [],
  );
  const content = texts.join("\n\n") || (attach.length > 0 ? "[See the attachments.]" : "");
  return { content, data: data.length > 1 ? data : data[0], attach };
}

/** An agent may append an artifact's text a few letters at a time, and each piece becomes a part. */
export function withTextJoined(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const each of parts) {
    const before = joined.at(-1)?.content;
    if (before?.$case !== "text" || each.content?.$case !== "text") joined.push(each);
    else joined.splice(-1, 1, textPart(before.value + each.content.value));
  }
  return joined;
}

/** Without `files`, attachments are only named. */
export async function toParts({ content, data, attachments = [] }: Words, files?: Attachments): Promise<Part[]> {
  const parts = content ? [textPart(content)] : [];
  if (data !== undefined) parts.push(part({ $case: "data", value: data }, "application/json"));
  for (const attachment of attachments) parts.push(await filePart(attachment, files));
  return parts;
}

function textPart(value: string): Part {
  return part({ $case: "text", value }, "text/plain");
}

async function filePart(attachment: Attachment, files: Attachments | undefined): Promise<Part> {
  const { name } = attachment;
  if (!files) return textPart(`[Attached: ${listAttachments([attachment])}]`);
  try {
    const mediaType = (extname(name) && getMimeType(name)) || "application/octet-stream";
    return { ...part({ $case: "raw", value: await buffer(files.open(attachment)) }, mediaType), filename: name };
  } catch (error) {
    if (!hasCode(error, "ATTACHMENT_GONE")) throw error;
    return textPart(`[The file ${quote(name)} is no longer stored.]`);
  }
}

function part(content: Part["content"], mediaType: string): Part {
  return { content, mediaType, filename: "", metadata: undefined };
}
