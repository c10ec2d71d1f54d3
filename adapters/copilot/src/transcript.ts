import { join } from "node:path";
import type { Fact, Recorder } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";
import type { Session } from "./host.ts";

const figure = z.optional(z.number());
/** Its `cost` is a multiplier of the plan's requests, and no sum of dollars. */
const Usage = z.object({
  model: z.optional(z.string()),
  inputTokens: figure,
  cacheReadTokens: figure,
  cacheWriteTokens: figure,
  outputTokens: figure,
});
const event = <Type extends string, Data extends z.core.$ZodLooseShape>(type: Type, data: Data) =>
  z.object({
    type: z.literal(type),
    id: z.string(),
    timestamp: z.string(),
    agentId: z.optional(z.string()),
    data: z.object(data),
  });
const Line = z.discriminatedUnion("type", [
  event("user.message", { content: z.string() }),
  event("assistant.message", { content: z.string() }),
  event("tool.execution_start", { toolName: z.string(), arguments: z.optional(z.unknown()) }),
  event("session.usage_record", { usage: Usage }),
  event("session.compaction_complete", { compactionTokensUsed: Usage }),
]);
const Allowance = z.object({
  isUnlimitedEntitlement: z.optional(z.boolean()),
  remainingPercentage: z.number(),
  resetDate: z.optional(z.string()),
});
const QuotaEvent = event("assistant.usage", { quotaSnapshots: z.record(z.string(), Allowance) });

/** The session's file has its subagents' events too. The quota is in no file. */
export function recordSession(session: Session, recorder: Recorder | undefined): void {
  const { sessionId, workspacePath } = session;
  if (!recorder || !workspacePath) return;
  const file = join(workspacePath, "events.jsonl");
  recorder.follow({ id: sessionId, since: performance.timeOrigin, file: () => file, read });
  session.on((heard) => {
    const allowances = Object.entries(QuotaEvent.safeParse(heard).data?.data.quotaSnapshots ?? {});
    const quota = allowances
      .filter(([, { isUnlimitedEntitlement }]) => !isUnlimitedEntitlement)
      .map(([window, { remainingPercentage, resetDate = "" }]) => ({
        window,
        usedPercent: 100 - remainingPercentage,
        resetsAt: Date.parse(resetDate) || undefined,
      }));
    if (quota.length > 0) recorder.record([{ type: "quota", at: Date.now(), quota }]);
  });
}

function read(json: unknown): Fact[] {
  const { data: line } = Line.safeParse(json);
  if (!line) return [];
  const at = Date.parse(line.timestamp);
  const request = ({ cacheReadTokens: cachedTokens, ...figures }: z.infer<typeof Usage>): Fact[] => [
    { type: "request", id: line.id, at, cachedTokens, ...figures },
  ];
  if (line.type === "session.usage_record") return request(line.data.usage);
  if (line.type === "session.compaction_complete") return request(line.data.compactionTokensUsed);
  if (line.agentId) return [];
  if (line.type === "tool.execution_start")
    return [{ type: "tool", at, name: line.data.toolName, input: line.data.arguments }];
  return [{ type: line.type === "user.message" ? "prompt" : "words", at, text: line.data.content }];
}
