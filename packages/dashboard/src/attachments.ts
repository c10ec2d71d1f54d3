import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { type Attachment, type Bridge, BridgeError } from "@bridge-harness/core";
import { printable, quote } from "@bridge-harness/system";
import type { Context } from "hono";
import { imageType, isPreviewedDiff } from "./file-types.ts";

/** Only a raster image is served as what it is. Anything else could run in this origin, and so is only downloaded. */
export async function serveAttachment(bridge: Bridge, context: Context): Promise<Response> {
  const { name = "", sha256 = "", bytes = "" } = context.req.query();
  // The copy is checked first, so that a file that is gone or damaged is an error and not half a download.
  const path = await bridge.attachments.path({ name, sha256, bytes: Number(bytes) });
  return context.body(Readable.toWeb(createReadStream(path)), 200, {
    "Content-Type": imageType(name) ?? "application/octet-stream",
    "Content-Disposition": "attachment",
  });
}

/** Marks that reorder a line could make a diff seem to hold code that it does not. */
export async function previewOf(bridge: Bridge, file: Attachment): Promise<string> {
  if (!isPreviewedDiff(file.name, file.bytes)) {
    throw new BridgeError("INVALID_INPUT", `${quote(file.name)} has no preview. Download it.`);
  }
  return printable(await readFile(await bridge.attachments.path(file), "utf8"));
}
