import { readFileSync, unwatchFile, watch, watchFile } from "node:fs";
import { basename, dirname } from "node:path";
import { parse } from "jsonc-parser";
import type * as z from "zod/mini";

/** A file of the host's. One that is missing, half written or in another shape says nothing. */
export function readJson<T>(path: string, schema: z.ZodMiniType<T>): T | undefined {
  try {
    return schema.safeParse(parse(readFileSync(path, "utf8"))).data;
  } catch {
    return undefined;
  }
}

/** Calls `listener` when the file may have changed. It need not exist yet. Returns the function that stops watching. */
export function onFileChange(path: string, listener: () => void): () => void {
  // Events are prompt. Polling covers a folder that comes later, and a system that has run out of watches.
  watchFile(path, { persistent: false, interval: 1000 }, listener);
  const events = watchFolder(path, listener);
  return () => {
    unwatchFile(path, listener);
    events?.close();
  };
}

function watchFolder(path: string, listener: () => void): { close(): void } | undefined {
  try {
    const watcher = watch(dirname(path), { persistent: false }, (_, name) => name === basename(path) && listener());
    return watcher.on("error", () => watcher.close());
  } catch {
    return undefined;
  }
}
