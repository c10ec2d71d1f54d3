import { join } from "node:path";
import type { Environment, RequestUsage } from "@bridge-harness/headless";
import * as z from "zod/mini";
import { dataFolder, readJson } from "./host.ts";

const figure = z.optional(z.number());
const metrics = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadTokens: figure,
  cacheWriteTokens: figure,
  cost: figure,
});
const transcript = z.object({ messages: z.array(z.object({ metrics: z.optional(z.unknown()) })) });

/** Over ACP it reports no usage, but its transcript has each request's. */
export function requestsOf(session: string, env: Environment): RequestUsage[] {
  const folder = join(env.CLINE_SESSION_DATA_DIR || join(dataFolder(env, env.HOME), "sessions"), session);
  const { messages = [] } = readJson(join(folder, `${session}.messages.json`), transcript) ?? {};
  return messages
    .flatMap((message) => metrics.safeParse(message.metrics).data ?? [])
    .map(({ cacheReadTokens, cost, ...tokens }) => ({
      ...tokens,
      cachedTokens: cacheReadTokens,
      dollars: cost || undefined,
    }));
}
