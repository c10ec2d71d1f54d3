import type { RequestUsage, Turn } from "@bridge-harness/headless";
import * as z from "zod/mini";
import { requestOf } from "./transcript.ts";

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.literal("assistant"), parent_tool_use_id: z.nullish(z.string()), message: z.unknown() }),
  z.object({
    type: z.literal("stream_event"),
    parent_tool_use_id: z.nullish(z.string()),
    event: z.object({ type: z.literal("message_delta"), usage: z.object({ output_tokens: z.number() }) }),
  }),
]);

/** Gives the listener that tells a turn of each request in the output. A message's last figure for output comes after it. */
export function countingFor({ onUsage }: Turn): (json: unknown) => void {
  /** By subagent. */
  const latest = new Map<string | null | undefined, RequestUsage | undefined>();
  return (json) => {
    const { data: event } = Event.safeParse(json);
    if (!event) return;
    const known = event.type === "assistant" ? requestOf(event.message) : latest.get(event.parent_tool_use_id);
    latest.set(event.parent_tool_use_id, event.type === "assistant" ? known : undefined);
    if (known)
      onUsage?.(event.type === "assistant" ? known : { ...known, outputTokens: event.event.usage.output_tokens });
  };
}
