import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { type Fact, jsonLinesIn, type Transcript } from "@bridge-harness/kit/transcript";
import { duration } from "@bridge-harness/system";
import * as z from "zod/mini";
import { codexHome, namespace, ownPrompt } from "./names.ts";

const word = z.optional(z.string());
const Request = z.object({
  thread_id: z.string(),
  response_id: z.string(),
  model: word,
  usage: z.object({
    input_tokens: z.number(),
    cached_input_tokens: z.number(),
    cache_write_input_tokens: z.optional(z.number()),
    output_tokens: z.number(),
  }),
});
const Window = z.nullish(
  z.object({ used_percent: z.number(), window_minutes: z.number(), resets_at: z.nullish(z.number()) }),
);
const Payload = z.discriminatedUnion("type", [
  z.object({ type: z.literal("token_count"), rate_limits: z.object({ primary: Window, secondary: Window }) }),
  z.object({
    type: z.literal("item_completed"),
    item: z.object({
      type: z.enum(["UserMessage", "AgentMessage"]),
      client_id: z.nullish(z.string()),
      content: z.array(z.object({ text: word })),
    }),
  }),
  z.object({
    type: z.literal("function_call"),
    name: z.string(),
    namespace: z.nullish(z.string()),
    arguments: z.string(),
  }),
  z.object({ type: z.literal("custom_tool_call"), name: z.string(), input: z.string() }),
  // Mail, which enters as the output of a call that was never made.
  z.object({ type: z.literal("function_call_output"), namespace: z.literal(namespace), output: z.string() }),
]);
const Line = z.object({ timestamp: z.string(), type: z.string(), payload: z.unknown() });

const dayMs = 24 * 60 * 60 * 1000;

/** A thread's rollout file, and those of its subagents. */
export function transcriptOf(
  env: NodeJS.ProcessEnv,
  thread: string,
  since: number = performance.timeOrigin,
): Transcript {
  // The id starts with the time at which the thread began.
  const began = Number.parseInt(thread.replace("-", "").slice(0, 12), 16);
  const isSubagent = new Map<string, boolean>();
  let own: string | undefined;
  return {
    id: thread,
    since,
    file: () => (own ??= rolloutsAround(env, began).find((file) => file.endsWith(`${thread}.jsonl`))),
    subagents() {
      for (const file of rolloutsAround(env, Date.now())) {
        const head = isSubagent.has(file) || file.endsWith(`${thread}.jsonl`) ? "" : headOf(file);
        const root = /"session_id":"([^"]+)"/.exec(head)?.[1];
        if (head) isSubagent.set(file, root === thread);
      }
      return [...isSubagent].flatMap(([file, is]) => (is ? [file] : []));
    },
    read,
  };
}

/** They are filed by the day on which they began, in a time zone that may not be ours. */
function rolloutsAround(env: NodeJS.ProcessEnv, time: number): string[] {
  if (Number.isNaN(time)) return [];
  return [time - dayMs, time, time + dayMs].flatMap((each) => {
    const day = new Date(each).toISOString().slice(0, 10).split("-");
    return jsonLinesIn(join(codexHome(env), "sessions", ...day));
  });
}

function headOf(file: string): string {
  const head = Buffer.alloc(1024);
  const descriptor = openSync(file, "r");
  try {
    return head.toString("utf8", 0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

function read(json: unknown, file: string): Fact[] {
  const { data: line } = Line.safeParse(json);
  if (!line) return [];
  const at = Date.parse(line.timestamp);
  if (line.type === "token_usage_record") return requestIn(line.payload, at, file);
  const { data: payload } = Payload.safeParse(line.payload);
  switch (payload?.type) {
    case "token_count": {
      const windows = [payload.rate_limits.primary, payload.rate_limits.secondary].flatMap((each) => each ?? []);
      const quota = windows.map(({ window_minutes, used_percent, resets_at }) => ({
        window: duration(window_minutes * 60_000),
        usedPercent: used_percent,
        resetsAt: resets_at ? resets_at * 1000 : undefined,
      }));
      return quota.length > 0 ? [{ type: "quota", at, quota }] : [];
    }
    case "item_completed": {
      const { type, client_id, content } = payload.item;
      const text = content.map((part) => part.text ?? "").join("\n");
      return client_id?.startsWith(ownPrompt) ? [] : [{ type: type === "UserMessage" ? "prompt" : "words", at, text }];
    }
    case "function_call":
      return [
        {
          type: "tool",
          at,
          name: [payload.namespace, payload.name].filter(Boolean).join("."),
          input: payload.arguments,
        },
      ];
    case "custom_tool_call":
      return [{ type: "tool", at, name: payload.name, input: payload.input }];
    case "function_call_output":
      return [{ type: "prompt", at, text: payload.output }];
    default:
      return [];
  }
}

function requestIn(payload: unknown, at: number, file: string): Fact[] {
  const { data } = Request.safeParse(payload);
  // A fork may begin with a copy of another thread's lines.
  if (!data || !file.includes(data.thread_id)) return [];
  const { response_id: id, model, usage } = data;
  const cache = { cachedTokens: usage.cached_input_tokens, cacheWriteTokens: usage.cache_write_input_tokens };
  return [
    { type: "request", id, at, model, inputTokens: usage.input_tokens, ...cache, outputTokens: usage.output_tokens },
  ];
}
