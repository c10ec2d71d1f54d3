import type { Fact } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";
import { requestIn } from "../spending.ts";

const word = z.optional(z.string());
const Message = z.object({
  id: z.string(),
  sessionID: z.string(),
  role: z.string(),
  modelID: word,
  providerID: word,
  time: z.object({ completed: z.optional(z.number()) }),
});
const Part = z.looseObject({
  id: z.string(),
  sessionID: z.string(),
  messageID: z.string(),
  type: z.string(),
  text: word,
  time: z.optional(z.object({ start: z.number(), end: z.optional(z.number()) })),
  tool: word,
  state: z.optional(z.object({ status: z.string(), input: z.unknown() })),
});
const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message.updated"), properties: z.object({ info: Message }) }),
  z.object({ type: z.literal("message.part.updated"), properties: z.object({ part: Part }) }),
]);

/** Reads the facts in OpenCode 1's events. A part is told of again whenever it changes. */
export class Transcript {
  /** By session, the model's latest message. */
  readonly #answers = new Map<string, z.infer<typeof Message>>();

  hear(json: unknown): { readonly session: string; readonly facts: Fact[] } | undefined {
    const { data: event } = Event.safeParse(json);
    if (event?.type === "message.updated" && event.properties.info.role === "assistant") {
      this.#answers.set(event.properties.info.sessionID, event.properties.info);
    }
    if (event?.type !== "message.part.updated") return undefined;
    const facts = this.#factsIn(event.properties.part);
    return facts.length > 0 ? { session: event.properties.part.sessionID, facts } : undefined;
  }

  #factsIn(part: z.infer<typeof Part>): Fact[] {
    const { id, type, text, time, tool, state } = part;
    const at = Date.now();
    const answer = this.#answers.get(part.sessionID);
    // A fork tells of each message that it copies, under new ids. Those are complete before their parts come.
    if (answer?.id === part.messageID && answer.time.completed) return [];
    if (type === "step-finish") return requestIn(part, { id, model: answer?.modelID, provider: answer?.providerID });
    if (tool && state?.status === "running") return [{ type: "tool", id, at, name: tool, input: state.input }];
    if (type !== "text" || !text) return [];
    if (answer?.id !== part.messageID) return [{ type: "prompt", id, at, text }];
    return time?.end ? [{ type: "words", id, at: time.start, text }] : [];
  }
}
