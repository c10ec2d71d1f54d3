// Files of JSON lines that another process is writing. The work depends on how much is read, never on the file's size.
import { readdirSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { hasCode } from "@bridge-harness/system";

export interface JsonLine {
  /** Undefined if the line is not JSON, or is too long. */
  readonly value: unknown;
  /** The offset of the next line. */
  readonly end: number;
}

const chunkBytes = 64 * 1024;
/** Longer lines hold images or whole files. */
const longestLineBytes = 16 * 1024 * 1024;
const newline = 0x0a;

/** The whole lines after an offset. A last line with no newline is still being written, and is left for next time. */
export async function* linesFrom(file: string, offset: number): AsyncGenerator<JsonLine> {
  const handle = await openIfThere(file);
  if (!handle) return;
  const line = new Pieces();
  try {
    for (let position = offset; ; ) {
      const chunk = await readAt(handle, position, chunkBytes);
      if (chunk.length === 0) return;
      let start = 0;
      for (let end = chunk.indexOf(newline); end >= 0; end = chunk.indexOf(newline, start)) {
        line.add(chunk.subarray(start, end));
        start = end + 1;
        yield { value: line.take("forwards"), end: position + start };
      }
      line.add(chunk.subarray(start));
      position += chunk.length;
    }
  } finally {
    await handle.close();
  }
}

/** The whole lines, from the last to the first. */
export async function* linesFromEnd(file: string): AsyncGenerator<JsonLine> {
  const handle = await openIfThere(file);
  if (!handle) return;
  const line = new Pieces();
  let end: number | undefined;
  try {
    for (let { size: left } = await handle.stat(); left > 0; left -= chunkBytes) {
      const position = Math.max(left - chunkBytes, 0);
      let chunk = await readAt(handle, position, left - position);
      for (let index = chunk.lastIndexOf(newline); index >= 0; index = chunk.lastIndexOf(newline)) {
        line.add(chunk.subarray(index + 1));
        const value = line.take("backwards");
        if (end !== undefined) yield { value, end };
        end = position + index + 1;
        chunk = chunk.subarray(0, index);
      }
      line.add(chunk);
    }
    if (end !== undefined) yield { value: line.take("backwards"), end };
  } finally {
    await handle.close();
  }
}

/** The `.jsonl` files in a folder that may not exist. */
export function jsonLinesIn(folder: string, { recursive = false }: { readonly recursive?: boolean } = {}): string[] {
  try {
    const names = readdirSync(folder, { recursive, encoding: "utf8" });
    return names.filter((name) => name.endsWith(".jsonl")).map((name) => join(folder, name));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return [];
    throw error;
  }
}

/** Of one line. */
class Pieces {
  #pieces: Buffer[] = [];
  #bytes = 0;

  add(piece: Buffer): void {
    this.#bytes += piece.length;
    if (this.#bytes > longestLineBytes) this.#pieces = [];
    else this.#pieces.push(piece);
  }

  take(added: "forwards" | "backwards"): unknown {
    const text = Buffer.concat(added === "forwards" ? this.#pieces : this.#pieces.reverse()).toString();
    this.#pieces = [];
    this.#bytes = 0;
    try {
      return JSON.parse(text);
    } catch {
      return undefined;
    }
  }
}

async function readAt(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

function openIfThere(file: string): Promise<FileHandle | undefined> {
  return open(file).catch((error: unknown) => {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  });
}
