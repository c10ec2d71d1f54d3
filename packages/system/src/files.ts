import { mkdirSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type ErrorCode, hasCode } from "./errors.ts";
import { type Format, fromStored } from "./json/formats.ts";

export { linkedFolder, linkFolder, removeFolder } from "./folders.ts";

export interface SaveOptions {
  /** Default: only this user may read it. */
  readonly mode?: number;
  /** False for a file that means nothing after a reboot, and so need not wait for the disk. */
  readonly fsync?: boolean;
}

/** Writes a file of ours and its folders. A reader finds the old content or the new, also after a crash. */
export async function saveFile(path: string, content: string | Buffer, options?: SaveOptions): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFileAtomic(path, content, { mode: 0o600, ...options });
}

export function saveFileSync(path: string, content: string | Buffer, options?: SaveOptions): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, content, { mode: 0o600, ...options });
}

/** As safely, for a file of the person's: it keeps its mode, its owner and a link that leads to it. */
export async function rewriteFile(path: string, content: string | Buffer): Promise<void> {
  await writeFileAtomic(path, content);
}

/** Undefined if there is no such file. */
export function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

/** Undefined if there is no such file. One that is damaged or newer is refused, and never changed. */
export function readStored<T>(format: Format<T>, path: string, code?: ErrorCode): T | undefined {
  const text = readIfThere(path);
  return text === undefined ? undefined : fromStored(format, text, path, code);
}
