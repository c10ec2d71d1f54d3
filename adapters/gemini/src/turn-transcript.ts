import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { hasCode } from "@bridge-harness/system";
import * as z from "zod/mini";

const record = z.union([
  z.object({
    id: z.string(),
    type: z.enum(["user", "gemini"]),
    content: z.unknown(),
    toolCalls: z.optional(z.array(z.object({ status: z.optional(z.string()) }))),
  }),
  z.object({ $rewindTo: z.string() }),
  z.object({ $patch: z.object({ removeIds: z.array(z.string()) }) }),
]);

/** Gemini CLI puts this answer after each summary. No hook says that a conversation was compressed by itself. */
const afterSummary = "Got it. Thanks for the additional context!";

interface Entry {
  readonly id: string;
  readonly fromModel: boolean;
  readonly text: string;
}

/**
 * What one turn has added to the conversation, read from Gemini CLI's transcript. It takes a prompt back if that
 * prompt's request fails, and the whole turn on Esc during any request. A tool's result outlasts a failed request.
 */
export class Transcript {
  readonly #path: string;
  #offset: number;
  #entries: Entry[] = [];
  #words: string | undefined;
  #showsStop = false;
  #wasCompressed = false;

  private constructor(path: string, offset: number) {
    this.#path = path;
    this.#offset = offset;
  }

  static async fromNow(path: string): Promise<Transcript> {
    return new Transcript(path, (await stat(path).catch(unlessMissing))?.size ?? 0);
  }

  /** False if Gemini CLI keeps none, as on a full disk. */
  get exists(): boolean {
    return this.#offset > 0;
  }

  /** The model's message, if the conversation now ends with one that calls no tool. */
  get closingWords(): string | undefined {
    return this.#words;
  }

  /** Something was taken back or cancelled, as on Esc. */
  get showsStop(): boolean {
    return this.#showsStop;
  }

  /** Whether the conversation has been compressed since the last call. */
  takeCompression(): boolean {
    const wasCompressed = this.#wasCompressed;
    this.#wasCompressed = false;
    return wasCompressed;
  }

  holds(text: string): boolean {
    return this.#indexOf(text) >= 0;
  }

  /** Whether the model has answered a request that held this text. */
  hasAnswerTo(text: string): boolean {
    return this.holds(text) && this.#entries.slice(this.#indexOf(text)).some(({ fromModel }) => fromModel);
  }

  async catchUp(): Promise<void> {
    const added = await buffer(createReadStream(this.#path, { start: this.#offset })).catch(unlessMissing);
    const whole = added?.subarray(0, added.lastIndexOf("\n") + 1);
    this.#offset += whole?.length ?? 0;
    for (const line of whole?.toString().split("\n") ?? []) this.#apply(line);
  }

  #indexOf(text: string): number {
    return this.#entries.findIndex((entry) => !entry.fromModel && entry.text.includes(text));
  }

  #apply(line: string): void {
    const change = record.safeParse(parseLine(line)).data;
    if (!change) return;
    this.#words = undefined;
    this.#showsStop ||= !("id" in change) || change.toolCalls?.some(({ status }) => status === "cancelled") === true;
    if ("$rewindTo" in change) {
      const index = this.#entries.findIndex(({ id }) => id === change.$rewindTo);
      this.#entries.length = Math.max(index, 0);
    } else if ("$patch" in change) {
      this.#entries = this.#entries.filter(({ id }) => !change.$patch.removeIds.includes(id));
    } else {
      const { id, type, content, toolCalls } = change;
      const fromModel = type === "gemini";
      // A message is written again whenever it changes.
      const isNew = !this.#entries.some((entry) => entry.id === id);
      this.#wasCompressed ||= isNew && fromModel && line.includes(afterSummary);
      if (isNew) this.#entries.push({ id, fromModel, text: fromModel ? "" : line });
      if (fromModel && !toolCalls?.length) this.#words = typeof content === "string" ? content : "";
    }
  }
}

/** Reading can begin inside a line, if the file was being written or has been rewritten. */
function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function unlessMissing(error: unknown): undefined {
  if (!hasCode(error, "ENOENT")) throw error;
}
