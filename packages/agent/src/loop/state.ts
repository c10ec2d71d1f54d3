import { BridgeError } from "@bridge-harness/core";
import { type ModelMessage, modelMessageSchema } from "ai";
import * as z from "zod/mini";
import { withoutImages } from "./images.ts";

const saved = z.object({ version: z.literal(1), messages: z.array(z.unknown()) });

export function stateOf(messages: readonly ModelMessage[]): string {
  return JSON.stringify({ version: 1, messages: messages.map(withoutImages) });
}

export function messagesOf(state: string | undefined): ModelMessage[] {
  if (state === undefined) return [];
  try {
    return saved.parse(JSON.parse(state)).messages.map((message) => modelMessageSchema.parse(message));
  } catch (cause) {
    const detail = "the saved conversation is damaged, or from a newer version. Upgrade, or start a new one.";
    throw new BridgeError("INVALID_STATE", detail, { cause });
  }
}
