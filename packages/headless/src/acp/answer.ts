import * as z from "zod/mini";
import type { RequestUsage, Turn } from "../backend.ts";
import type { AcpAgent } from "./agent.ts";
import { usageIn } from "./usage.ts";

const text = z.nullish(z.string());
const toolCall = z.object({
  sessionUpdate: z.enum(["tool_call", "tool_call_update"]),
  toolCallId: z.string(),
  name: text,
  title: text,
  kind: text,
  status: text,
  rawInput: z.optional(z.unknown()),
});
const known = z.union([
  toolCall,
  z.object({
    sessionUpdate: z.enum(["agent_message_chunk", "agent_thought_chunk"]),
    content: z.object({ text: z.string() }),
    _meta: z.nullish(z.record(z.string(), z.unknown())),
  }),
  z.object({
    sessionUpdate: z.literal("usage_update"),
    cost: z.object({ amount: z.number(), currency: z.literal("USD") }),
  }),
]);
const notification = z.object({ sessionId: z.string(), update: known });

/** A call of a tool, as the agent first told of it. */
export interface Call {
  readonly title: string;
  readonly kind?: string;
}

/** Gathers the answer to one prompt from a session's updates, and passes them on. */
export class Answer {
  /** What the model has said since it last called a tool. A closing call that only thinks, as of a to-do list, keeps it. */
  content = "";
  failure: string | undefined;
  /** What the whole session has cost. */
  dollars: number | undefined;
  readonly requests: RequestUsage[] = [];
  #hasCalledSince = false;
  readonly #agent: AcpAgent;
  readonly #turn: Turn;
  readonly #session: { readonly id: string; readonly model?: string };
  readonly #onCompleted: (call: Call) => void;
  readonly #calls = new Map<string, Call & { stage: "named" | "started" | "ended" }>();

  constructor(
    agent: AcpAgent,
    turn: Turn,
    session: { readonly id: string; readonly model?: string },
    onCompleted: (call: Call) => void,
  ) {
    this.#agent = agent;
    this.#turn = turn;
    this.#session = session;
    this.#onCompleted = onCompleted;
  }

  hear(params: unknown): void {
    const { sessionId, update } = notification.safeParse(params).data ?? {};
    if (!update || sessionId !== this.#session.id) return;
    if (update.sessionUpdate === "usage_update") this.dollars = update.cost.amount;
    else if ("toolCallId" in update) this.#tool(update);
    else {
      const { usageInMeta } = this.#agent;
      const usage = usageInMeta === undefined ? undefined : usageIn(update._meta?.[usageInMeta]);
      if (usage) this.count(usage);
      this.#said(update.sessionUpdate === "agent_message_chunk" ? "text" : "thought", update.content.text);
    }
  }

  count(request: RequestUsage): void {
    this.requests.push(request);
    this.#turn.onUsage?.({ model: this.#session.model, ...request });
  }

  #said(type: "text" | "thought", text: string): void {
    if (!text || this.#agent.notice?.test(text)) return;
    this.failure = this.#agent.failure?.exec(text)?.[1];
    if (this.failure !== undefined) return;
    if (type === "text" && (!this.#hasCalledSince || text.trim())) {
      this.content = this.#hasCalledSince ? text : this.content + text;
      this.#hasCalledSince = false;
    }
    this.#turn.onUpdate({ type, text });
  }

  /** An agent may tell of a call while the model is still writing its input, and again after it has ended. */
  #tool({ toolCallId: id, name, title, kind, status, rawInput }: z.infer<typeof toolCall>): void {
    const call = this.#calls.get(id) ?? { title: name ?? title ?? "tool", kind: kind ?? undefined, stage: "named" };
    if (!this.#calls.has(id)) {
      this.#hasCalledSince = call.kind === "think";
      if (!this.#hasCalledSince) this.content = "";
    }
    this.#calls.set(id, call);
    const hasEnded = status === "completed" || status === "failed";
    if (call.stage === "named" && (hasEnded || status === "in_progress" || Object.keys(rawInput ?? {}).length > 0)) {
      call.stage = "started";
      this.#turn.onUpdate({ type: "tool-start", id, name: nameOf(call), input: rawInput });
    }
    if (call.stage === "ended" || !hasEnded) return;
    call.stage = "ended";
    this.#turn.onUpdate({ type: "tool-end", id, failed: status === "failed" });
    if (status === "completed") this.#onCompleted(call);
  }
}

/** A title may hold the tool's input, which a worker's log must not. */
function nameOf({ title, kind }: Call): string {
  return /^[\w.-]+(?=$|:| \()/.exec(title)?.[0] ?? kind ?? "tool";
}
