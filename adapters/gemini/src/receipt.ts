import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { type Batch, hasCode } from "@bridge-harness/core";

/**
 * A batch that a hook has attached. Esc or another extension's hook can still drop it,
 * so it has entered the conversation only once Gemini CLI has appended it to its transcript.
 */
export interface Attached {
  readonly batch: Batch;
  isRecorded(): Promise<boolean>;
}

export async function attached(batch: Batch, transcript: string): Promise<Attached> {
  const start = (await stat(transcript).catch(unlessMissing))?.size ?? 0;
  return {
    batch,
    async isRecorded() {
      const added = await text(createReadStream(transcript, { start })).catch(unlessMissing);
      return added?.includes(batch.id) ?? false;
    },
  };
}

function unlessMissing(error: unknown): undefined {
  if (!hasCode(error, "ENOENT")) throw error;
}
