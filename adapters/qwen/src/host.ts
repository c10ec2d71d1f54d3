// What Qwen Code tells us: its hooks' events, its record of a running session, and its transcript.
import { createReadStream, readFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import * as z from "zod/mini";

export interface HookEvent {
  readonly hook_event_name: string;
  readonly session_id: string;
  /** ISO 8601. Qwen Code does not wait for every hook, so they can arrive out of order. */
  readonly timestamp: string;
  readonly transcript_path?: string;
  /** Set in a subagent. */
  readonly agent_id?: string;
  readonly source?: string;
  readonly prompt?: string;
  /** Set on most prompts that a person typed. */
  readonly submitted_prompt?: string;
  readonly tool_name?: string;
  readonly tool_input?: { readonly file_path?: unknown };
  readonly last_assistant_message?: string;
  readonly error?: string;
  readonly error_details?: string;
}

const word = z.optional(z.string());
export const hookEvent: z.ZodMiniType<HookEvent> = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  timestamp: z.string(),
  transcript_path: word,
  agent_id: word,
  source: word,
  prompt: word,
  submitted_prompt: word,
  tool_name: word,
  tool_input: z.optional(z.object({ file_path: z.optional(z.unknown()) })),
  last_assistant_message: word,
  error: word,
  error_details: word,
});

const sessionRecord = z.object({ sessionId: z.string(), kind: z.optional(z.string()) });
const apiEvent = z.object({
  timestamp: z.string(),
  systemPayload: z.object({
    uiEvent: z.object({ "event.name": z.string(), error_message: word, subagent_name: word }),
  }),
});
const tailBytes = 64 * 1024;

export function homeOf(env: NodeJS.ProcessEnv, home: string = homedir()): string {
  return env.QWEN_HOME || join(home, ".qwen");
}

/** The session that this process shows in a terminal. A one-off run and an editor's have none. */
export function sessionOnScreen(env: NodeJS.ProcessEnv, pid: number): string | undefined {
  const record = parse(() => readFileSync(join(homeOf(env), "sessions", `${pid}.json`), "utf8"), sessionRecord);
  return record && (record.kind ?? "tui") === "tui" ? record.sessionId : undefined;
}

/** The provider's error, if the transcript's last model request came after `since` and failed. */
export async function lastApiError(transcript: string, since: string): Promise<string | undefined> {
  const start = Math.max(0, (await stat(transcript)).size - tailBytes);
  const last = (await text(createReadStream(transcript, { start })))
    .split("\n")
    .flatMap((line) => parse(() => line, apiEvent) ?? [])
    .filter(({ timestamp }) => timestamp >= since)
    .map(({ systemPayload }) => systemPayload.uiEvent)
    .findLast((event) => /\.api_(error|response)$/.test(event["event.name"]) && !event.subagent_name);
  return last?.error_message;
}

/** What is missing, half written or in another shape says nothing. */
export function parse<T>(read: () => string, schema: z.ZodMiniType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(read())).data;
  } catch {
    return undefined;
  }
}
