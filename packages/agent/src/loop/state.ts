import { BridgeError } from "@bridge-harness/core";
import { type ModelMessage, modelMessageSchema } from "ai";
import * as z from "zod/mini";
import type { Briefed } from "./briefing.ts";
import { withoutImages } from "./images.ts";

export interface State {
  readonly messages: readonly ModelMessage[];
  /** Absent until the model has been told anything, and after a compaction. */
  readonly briefed?: Briefed;
}

const sections = z.array(z.object({ title: z.optional(z.string()), text: z.string() }));
const saved = z.object({
  version: z.literal(1),
  messages: z.array(z.unknown()),
  briefed: z.optional(z.object({ opening: sections, latest: sections, opened: z.array(z.string()) })),
});

export function stateOf({ messages, briefed }: State): string {
  return JSON.stringify({ version: 1, messages: messages.map(withoutImages), briefed });
}

export function parseState(state: string | undefined): State {
  if (state === undefined) return { messages: [] };
  try {
    const { messages, briefed } = saved.parse(JSON.parse(state));
    return { messages: messages.map((message) => modelMessageSchema.parse(message)), briefed };
  } catch (cause) {
    const detail = "the saved conversation is damaged, or from a newer version. Upgrade, or start a new one.";
    throw new BridgeError("INVALID_STATE", detail, { cause });
  }
}
