import { createReadStream, existsSync, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { parse } from "jsonc-parser";
import * as z from "zod/mini";
import { onFileChange } from "./json-file.ts";

const Line = z.object({ type: z.string(), subtype: z.optional(z.string()), timestamp: z.string() });

/**
 * Call during a Stop hook. Calls `listener` once the transcript shows what came of all the Stop hooks: that the turn is
 * over, or that one of them gave the model more to do. Returns the function that stops watching.
 */
export function afterStopHooks(transcript: string, listener: (isOver: boolean) => void): () => void {
  const stoppedAt = Date.now();
  const start = statSync(transcript, { throwIfNoEntry: false })?.size ?? 0;
  let isWatching = true;

  async function look(): Promise<void> {
    if (!existsSync(transcript)) return;
    for await (const text of createInterface(createReadStream(transcript, { start }))) {
      const line = Line.safeParse(parse(text)).data;
      // Lines are written some time after they are made.
      if (!isWatching || !line || Date.parse(line.timestamp) < stoppedAt) continue;
      if (line.type === "user" || line.subtype === "turn_duration") {
        stop();
        listener(line.type !== "user");
      }
    }
  }

  function stop(): void {
    isWatching = false;
    unwatch();
  }

  const unwatch = onFileChange(transcript, () => void look().catch(console.error));
  return stop;
}
