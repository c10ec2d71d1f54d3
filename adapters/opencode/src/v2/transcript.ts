import type { Fact } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";
import { requestIn } from "../spending.ts";

const word = z.optional(z.string());
const Event = z.object({
  id: z.string(),
  type: z.string(),
  created: z.number(),
  data: z.looseObject({
    sessionID: z.string(),
    id: word,
    name: word,
    text: word,
    model: z.optional(z.object({ id: z.string(), providerID: z.string() })),
    item: z.optional(z.object({ payload: z.object({ text: word }) })),
  }),
});

/** Reads the facts in OpenCode 2's events. */
export class Transcript {
  /** By session. */
  readonly #models = new Map<string, { readonly model: string; readonly provider: string }>();
  readonly #spokeAt = new Map<string, number>();
  /** By call, from the start of its input to the end. */
  readonly #tools = new Map<string | undefined, string>();

  hear(json: unknown): { readonly session: string; readonly facts: Fact[] } | undefined {
    const { data: event } = Event.safeParse(json);
    const facts = event ? this.#factsIn(event) : [];
    return event && facts.length > 0 ? { session: event.data.sessionID, facts } : undefined;
  }

  #factsIn({ id, type, created: at, data }: z.infer<typeof Event>): Fact[] {
    const { sessionID, model, name = "", text = "" } = data;
    if (model) this.#models.set(sessionID, { model: model.id, provider: model.providerID });
    switch (type) {
      case "session.inbox.enqueued":
        return [{ type: "prompt", at, text: data.item?.payload.text ?? "" }];
      case "session.text.started":
        this.#spokeAt.set(sessionID, at);
        return [];
      case "session.text.ended":
        return [{ type: "words", at: this.#spokeAt.get(sessionID) ?? at, text }];
      case "session.tool.input.started":
        this.#tools.set(data.id, name);
        return [];
      case "session.tool.input.ended": {
        const tool = this.#tools.get(data.id) ?? "";
        this.#tools.delete(data.id);
        return [{ type: "tool", at, name: tool, input: text }];
      }
      default:
        // However they end, these have their figures. Other events have the session's total.
        return /^session\.(step|compaction)\./.test(type)
          ? requestIn(data, { id, ...this.#models.get(sessionID) })
          : [];
    }
  }
}
