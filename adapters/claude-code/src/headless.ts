import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type Headless,
  lendTools,
  longestCallMs,
  runProgram,
  type ToolServer,
  type Turn,
  type TurnResult,
  turnFailed,
  withScratchFolder,
} from "@bridge-harness/headless/internal";
import * as z from "zod/mini";
import { denyRules } from "./deny-rules.ts";
import { countingFor } from "./headless-usage.ts";

const block = z.object({
  type: z.string(),
  text: z.optional(z.string()),
  id: z.optional(z.string()),
  name: z.optional(z.string()),
  input: z.optional(z.unknown()),
  tool_use_id: z.optional(z.string()),
  is_error: z.optional(z.boolean()),
});
const tokens = z._default(z.number(), 0);
const resultEvent = z.object({
  type: z.literal("result"),
  is_error: z.boolean(),
  result: z.optional(z.string()),
  errors: z.optional(z.array(z.string())),
  session_id: z.string(),
  stop_reason: z.nullish(z.string()),
  usage: z.object({
    input_tokens: tokens,
    cache_creation_input_tokens: tokens,
    cache_read_input_tokens: tokens,
    output_tokens: tokens,
  }),
});
const hostEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("system"), model: z.string() }),
  z.object({ type: z.enum(["assistant", "user"]), message: z.object({ content: z.array(block) }) }),
  z.object({
    type: z.literal("stream_event"),
    parent_tool_use_id: z.null(),
    event: z.object({ delta: z.object({ text: z.optional(z.string()), thinking: z.optional(z.string()) }) }),
  }),
  resultEvent,
]);

const cutShort: Record<string, TurnResult["stopReason"]> = {
  max_tokens: "max_tokens",
  model_context_window_exceeded: "max_tokens",
  refusal: "refusal",
};

export const claudeHeadless: Headless = {
  name: "claude-code",
  accepts: ["program", "maxOutputTokens"],
  offersTools: true,
  lostConversation: /No conversation found with session ID/,
  run: (given) =>
    lendTools(given, denyRules, (turn, server) => withScratchFolder((scratch) => run(turn, scratch, server))),
};

async function run(turn: Turn, scratch: string, server: ToolServer | undefined): Promise<TurnResult> {
  // The user's settings stay, since they may hold the login.
  const args = ["-p", "--setting-sources", "user", "--strict-mcp-config", "--disable-slash-commands"];
  args.push(
    "--input-format",
    "stream-json",
    "--output-format",
    "stream-json",
    "--verbose",
    "--include-partial-messages",
  );
  if (turn.permissions === "full") args.push("--permission-mode", "bypassPermissions");
  else args.push("--tools", "", "--permission-mode", "dontAsk");
  if (server) {
    const entry = { command: server.command, args: server.args, alwaysLoad: true };
    await writeFile(join(scratch, "mcp.json"), JSON.stringify({ mcpServers: { [server.name]: entry } }));
    args.push(`--mcp-config=${join(scratch, "mcp.json")}`, `--allowedTools=mcp__${server.name}`);
    // Safe mode would leave our server out too, so what it turns off is turned off piece by piece.
    await writeFile(join(scratch, "settings.json"), JSON.stringify({ disableAllHooks: true }));
    args.push(`--settings=${join(scratch, "settings.json")}`);
  } else args.push("--safe-mode");
  if (turn.model) args.push(`--model=${turn.model}`);
  if (!turn.conversation) args.push("--no-session-persistence");
  if (turn.conversation?.state) args.push(`--resume=${turn.conversation.state}`);
  if (turn.system) {
    await writeFile(join(scratch, "system"), turn.system);
    args.push(`--${turn.permissions === "none" ? "" : "append-"}system-prompt-file`, join(scratch, "system"));
  }

  const count = countingFor(turn);
  let model = "";
  let written = "";
  let result: z.infer<typeof resultEvent> | undefined;
  const exit = await runProgram({
    command: turn.program ?? "claude",
    args,
    cwd: turn.cwd,
    env: {
      // By default it spends minutes retrying even a refused key.
      CLAUDE_CODE_MAX_RETRIES: "2",
      MCP_TOOL_TIMEOUT: `${longestCallMs}`,
      ...turn.env,
      ...(turn.maxOutputTokens && { CLAUDE_CODE_MAX_OUTPUT_TOKENS: `${turn.maxOutputTokens}` }),
      CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
      CLAUDE_CODE_MESSAGING_SOCKET: undefined,
      CLAUDE_CODE_MESSAGING_TOKEN: undefined,
      CLAUDECODE: undefined,
    },
    // Without `client_composed`, a leading /word is taken for a command and @path attaches a file.
    input: `${JSON.stringify({ type: "user", client_composed: true, message: { role: "user", content: turn.prompt } })}\n`,
    signal: turn.signal,
    onEvent(json) {
      count(json);
      const event = hostEvent.safeParse(json).data;
      if (event?.type === "system") model = event.model;
      else if (event?.type === "result") result = event;
      else if (event?.type === "stream_event") {
        const { text, thinking } = event.event.delta;
        if (text) turn.onUpdate({ type: "text", text });
        if (thinking) turn.onUpdate({ type: "thought", text: thinking });
      } else {
        for (const { id, name, text = "", input, tool_use_id, is_error = false } of event?.message.content ?? []) {
          if (event?.type === "assistant") written += text;
          if (id && name) turn.onUpdate({ type: "tool-start", id, name, input });
          if (tool_use_id) turn.onUpdate({ type: "tool-end", id: tool_use_id, failed: is_error });
        }
      }
    },
  });
  if (!result || result.is_error) {
    throw turnFailed("Claude Code", result?.result ?? result?.errors?.join(" ") ?? exit.summary);
  }
  const { usage } = result;
  return {
    // It asks the model to go on with an answer that met the cap, and its result is then only the last part.
    content: turn.maxOutputTokens ? written : (result.result ?? ""),
    model,
    usage: {
      inputTokens: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
      outputTokens: usage.output_tokens,
    },
    state: result.session_id,
    stopReason: cutShort[result.stop_reason ?? ""],
  };
}
