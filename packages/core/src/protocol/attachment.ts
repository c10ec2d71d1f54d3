import { quote, size } from "@bridge-harness/system";
import * as z from "zod/mini";
import { mostAttachments } from "../limits.ts";

/** A file that is stored on the bridge. `bridge.attachments` has its bytes. */
export interface Attachment {
  /** Chosen by the sender, so never use it as a path. */
  readonly name: string;
  readonly bytes: number;
  /** Of its bytes, in lower-case hex. */
  readonly sha256: string;
}

/** For a feature that keeps attachments in its own records. */
export const attachmentSchema: z.ZodMiniType<Attachment> = z.object({
  name: z.string().check(z.minLength(1), z.maxLength(255)),
  bytes: z.int().check(z.gte(0)),
  sha256: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
});

export const attachmentList: z.ZodMiniType<Attachment[]> = z
  .array(attachmentSchema)
  .check(z.minLength(1), z.maxLength(mostAttachments));

/** Names and sizes on one line: `"fix.diff" (64 kB), "page.png" (1.2 MB)`. */
export function listAttachments(attachments: readonly Pick<Attachment, "name" | "bytes">[]): string {
  return attachments.map(({ name, bytes }) => `${quote(name)} (${size(bytes)})`).join(", ");
}
