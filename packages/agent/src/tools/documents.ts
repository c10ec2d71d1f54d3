import { isUtf8 } from "node:buffer";
import { fileTypeFromBuffer } from "file-type";
import { renderNotebook } from "./notebook.ts";
import type { CallContext } from "./tool.ts";

/** The formats that providers take, and the size that all of them take once it is base64. */
const imageTypes = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const mostImageBytes = 3_750_000;

/** A file as a model can take it. A PDF becomes text, which needs nothing of the provider. */
export async function readDocument(name: string, bytes: Buffer, show: CallContext["show"]): Promise<string> {
  if (bytes.toString("latin1", 0, 5) === "%PDF-") return textOfPdf(bytes);
  if (isUtf8(bytes)) return /\.ipynb$/i.test(name) ? renderNotebook(bytes.toString(), show) : bytes.toString();
  const mimeType = (await fileTypeFromBuffer(bytes))?.mime;
  if (!mimeType || !imageTypes.includes(mimeType)) throw new Error(`${name} is not UTF-8 text, an image or a PDF.`);
  if (bytes.length > mostImageBytes)
    throw new Error(`${name} is over the limit of ${mostImageBytes} bytes for an image.`);
  show({ mimeType, data: bytes.toString("base64") });
  return `${name} is an image, which follows.`;
}

async function textOfPdf(bytes: Buffer): Promise<string> {
  // From 1.8 on, unpdf needs Node 22.
  const { extractText, getDocumentProxy } = await import("unpdf");
  // Its warnings would go to standard output, which carries the answer or a protocol.
  const { text } = await extractText(await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }));
  return text.map((page, index) => `[page ${index + 1}]\n${page.trim() || "[no text: perhaps a scan]"}`).join("\n");
}
