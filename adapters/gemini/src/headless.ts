import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type Headless,
  lendTools,
  runProgram,
  type ToolServer,
  type Turn,
  type TurnResult,
  turnFailed,
  withEscapedAts,
  withScratchFolder,
} from "@bridge-harness/headless/internal";
import { countWhile } from "@bridge-harness/kit/transcript";
import { readIfThere } from "@bridge-harness/system/files";
import * as z from "zod/mini";
import { denyRules } from "./deny-rules.ts";
import { ownFolder, resumeFlag, sessionFile } from "./headless-folder.ts";
import { transcriptAt } from "./transcript.ts";

const resultEvent = z.object({
  type: z.literal("result"),
  status: z.string(),
  error: z.optional(z.object({ message: z.string() })),
  stats: z.object({ input_tokens: z.number(), output_tokens: z.number() }),
});
const hostEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("init"), session_id: z.string(), model: z.string() }),
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({ type: z.literal("tool_use"), tool_id: z.string(), tool_name: z.string(), parameters: z.unknown() }),
  z.object({ type: z.literal("tool_result"), tool_id: z.string(), status: z.string() }),
  z.object({ type: z.literal("error"), message: z.string() }),
  resultEvent,
]);

export const geminiHeadless: Headless = {
  name: "gemini",
  accepts: ["program", "maxOutputTokens"],
  offersTools: true,
  lostConversation: /Invalid session identifier|No previous sessions found/,
  caveats: {
    always: [
      "The model sees \\@ for each @ in the prompt, which would otherwise attach a file.",
      "Gemini CLI keeps a record of every call.",
    ],
    withTools: ["At full, the folder must be one that Gemini CLI trusts, and the hooks in your settings run."],
  },
  run(given) {
    // In the project it cannot be given our tools. A shell reads attachments as well, so only a lead needs them.
    const isInProject = given.permissions === "full" && !given.tools?.some(({ lent, name }) => lent && name === "task");
    return withScratchFolder((scratch) =>
      isInProject ? run(given, scratch) : lendTools(given, denyRules, (turn, server) => run(turn, scratch, server)),
    );
  },
};

async function run(turn: Turn, scratch: string, server?: ToolServer): Promise<TurnResult> {
  const plain = turn.permissions === "none";
  const isFull = turn.permissions === "full";
  const isInProject = isFull && !server;
  const cwd = isInProject ? turn.cwd : await ownFolder(turn, server);
  const policy = join(scratch, "policy.toml");
  const allowed = isFull ? ["*"] : (server?.tools.map((tool) => `mcp_${server.name}_${tool}`) ?? []);
  await writeFile(policy, [rule("*", "deny", 998), ...allowed.map((tool) => rule(tool, "allow", 999))].join("\n"));
  const args = ["-o", "stream-json", "--policy", policy, "-e", "none"];
  args.push("--allowed-mcp-server-names", server?.name ?? "none");
  if (isFull) args.push("--approval-mode", "yolo");
  if (isFull && !isInProject) args.push(`--include-directories=${turn.cwd}`);
  if (turn.model) args.push(`--model=${turn.model}`);
  if (turn.conversation?.state) args.push(resumeFlag(turn, turn.conversation.state, cwd));

  const telemetry = join(scratch, "telemetry");
  const env: Record<string, string | undefined> = { ...turn.env, ...writingTelemetryTo(telemetry) };
  if (!isInProject) env.GEMINI_CLI_TRUST_WORKSPACE = "true";
  let { prompt } = turn;
  if (turn.system && plain) {
    env.GEMINI_SYSTEM_MD = join(scratch, "system.md");
    await writeFile(env.GEMINI_SYSTEM_MD, turn.system);
  } else if (turn.system && !turn.conversation?.state) {
    // Its system prompt can be replaced but not added to.
    prompt = `${turn.system}\n\n${prompt}`;
  }

  let started = { session_id: "", model: "" };
  let content = "";
  let warning = "";
  let result: z.infer<typeof resultEvent> | undefined;
  const running = runProgram({
    command: turn.program ?? "gemini",
    args,
    cwd,
    env,
    input: withEscapedAts(prompt, /@/g).replace(/^\s*\//, "\\/"),
    signal: turn.signal,
    onEvent(json) {
      const event = hostEvent.safeParse(json).data;
      if (event?.type === "init") started = event;
      else if (event?.type === "result") result = event;
      else if (event?.type === "error") warning = event.message;
      else if (event?.type === "message") {
        content += event.content;
        turn.onUpdate({ type: "text", text: event.content });
      } else if (event?.type === "tool_use") {
        content = "";
        turn.onUpdate({ type: "tool-start", id: event.tool_id, name: event.tool_name, input: event.parameters });
      } else if (event) turn.onUpdate({ type: "tool-end", id: event.tool_id, failed: event.status !== "success" });
    },
  });
  const transcript = () => {
    const file = started.session_id && sessionFile(turn, started.session_id);
    return file ? transcriptAt(file, started.session_id) : undefined;
  };
  const exit = await countWhile(running, transcript, turn);
  if (result?.status !== "success") {
    // The HTTP status is only in the stack trace that it prints.
    const status = /status: (\d{3})/.exec(exit.summary)?.[1];
    const cause = result?.error?.message ?? (warning || exit.summary);
    throw turnFailed("Gemini CLI", status ? `HTTP ${status}: ${cause}` : cause);
  }
  const usage = { inputTokens: result.stats.input_tokens, outputTokens: result.stats.output_tokens };
  const isStopped = /Loop detected|Maximum session turns/.test(warning);
  const stopReason = isStopped ? "max_turn_requests" : stopReasonIn(readIfThere(telemetry) ?? "");
  return { content, model: started.model, usage, state: started.session_id, stopReason };
}

/** Only its telemetry tells why the model stopped. This keeps it on this machine, and the prompts out of it. */
function writingTelemetryTo(file: string): Record<string, string> {
  return {
    GEMINI_TELEMETRY_ENABLED: "true",
    GEMINI_TELEMETRY_TARGET: "local",
    GEMINI_TELEMETRY_OUTFILE: file,
    GEMINI_TELEMETRY_LOG_PROMPTS: "false",
  };
}

function stopReasonIn(telemetry: string): TurnResult["stopReason"] {
  const last = [...telemetry.matchAll(/"finish_reasons": \[\s*"(\w+)"/g)].at(-1)?.[1] ?? "stop";
  if (last === "stop") return undefined;
  return last === "length" ? "max_tokens" : "refusal";
}

function rule(tool: string, decision: string, priority: number): string {
  return `[[rule]]\ntoolName = "${tool}"\ndecision = "${decision}"\npriority = ${priority}\n`;
}
