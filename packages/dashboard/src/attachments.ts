import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import type { Bridge } from "@bridge-harness/core";
import type { Context } from "hono";
import { imageType } from "./file-types.ts";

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
