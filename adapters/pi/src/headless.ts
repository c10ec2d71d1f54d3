import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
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
import * as z from "zod/mini";
import { figuresOf, Usage } from "./usage.ts";

const assistantMessage = z.object({
  role: z.literal("assistant"),
  content: z.array(z.object({ text: z.optional(z.string()) })),
  model: z.string(),
  stopReason: z.string(),
  errorMessage: z.optional(z.string()),
  provider: z.optional(z.string()),
  usage: Usage,
});
const hostEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("session"), id: z.string() }),
  z.object({
    type: z.literal("message_update"),
    assistantMessageEvent: z.object({ type: z.enum(["text_delta", "thinking_delta"]), delta: z.string() }),
  }),
  z.object({ type: z.literal("message_end"), message: assistantMessage }),
  z.object({
    type: z.literal("tool_execution_start"),
    toolCallId: z.string(),
    toolName: z.string(),
    args: z.unknown(),
  }),
  z.object({ type: z.literal("tool_execution_end"), toolCallId: z.string(), isError: z.optional(z.boolean()) }),
]);

export const piHeadless: Headless = {
  name: "pi",
  lostConversation: /No session found matching/,
  accepts: ["program"],
  offersTools: true,
  caveats: { always: ["A provider that comes from an extension is not available."] },
  run: (given) =>
    lendTools(
      given,
      () => [],
      (turn, server) => {
        const args = ["--no-prompt-templates", "--no-approve", ...toolFlags(turn, server)];
        if (turn.permissions !== "full") args.push("--no-context-files");
        if (turn.conversation?.state) args.push("--session", turn.conversation.state);
        return withScratchFolder((scratch) => run("pi", args, turn, scratch));
      },
    ),
};

/** The file tools of both hosts reach any file, so below `full` only ours are on. */
function toolFlags({ permissions }: Turn, server: ToolServer | undefined): string[] {
  const extension = server ? ["-e", fileURLToPath(new URL("./worker-extension.js", import.meta.url))] : [];
  if (permissions === "full") return extension;
  return server ? [...extension, "--tools", server.tools.map((tool) => `bridge_${tool}`).join(",")] : ["--no-tools"];
}

/** Where omp looks for MCP servers, hooks and custom tools. Left out: `cursor`, which also names a model provider. */
const ompSources =
  "native agent-plugins omp-plugins mcp-json claude claude-plugins codex gemini opencode vscode windsurf";
const ompContextSources = "agents agents-md claude-md cline github";

export const ompHeadless: Headless = {
  name: "omp",
  lostConversation: /Session ".*" not found/,
  accepts: ["program"],
  offersTools: true,
  caveats: {
    always: [
      "The model sees \\@ for an @ that starts a word of the prompt, which would otherwise attach a file.",
      "MCP servers that omp takes from Cursor's user settings still start.",
    ],
  },
  run: (given) =>
    lendTools(
      given,
      () => [],
      (turn, server) =>
        withScratchFolder(async (scratch) => {
          const sources = turn.permissions === "full" ? ompSources : `${ompSources} ${ompContextSources}`;
          const config = join(scratch, "config.yml");
          const disabledProviders = [...(await disabledByUser(turn)), ...sources.split(" ")];
          const fetch = { enabled: turn.permissions === "full" };
          await writeFile(config, JSON.stringify({ disabledProviders, fetch, mcp: { enableProjectConfig: false } }));
          const args = ["--no-rules", "--no-lsp", "--no-title", "--allow-home", "--config", config];
          if (turn.conversation?.state) args.push("--resume", turn.conversation.state);
          const prompt = withEscapedAts(turn.prompt, /(?<=^|[\s([{<"'`])@/g);
          if (turn.permissions === "full") args.push("--auto-approve");
          return run("omp", [...args, ...toolFlags(turn, server)], { ...turn, prompt }, scratch);
        }),
    ),
};

/** Our list replaces the user's, which also names the model providers that they do not want used. */
async function disabledByUser(turn: Turn): Promise<unknown[]> {
  const lines: string[] = [];
  const args = ["config", "get", "disabledProviders", "--json"];
  const command = turn.program ?? "omp";
  const exit = await runProgram({ ...turn, command, args, input: "", onLine: (line) => lines.push(line) });
  if (!exit.ok) throw turnFailed("omp", exit.summary);
  return z.object({ value: z.array(z.unknown()) }).parse(JSON.parse(lines.join("\n"))).value;
}

async function run(command: string, hostArgs: string[], turn: Turn, scratch: string): Promise<TurnResult> {
  const args = ["-p", "--mode", "json", "--no-extensions", "--no-skills", ...hostArgs];
  if (turn.model) args.push("--model", turn.model);
  if (!turn.conversation) args.push("--no-session");
  if (turn.system) {
    // Both hosts read the argument as a path if they can, so it is always one.
    await writeFile(join(scratch, "system"), turn.system);
    args.push(`--${turn.permissions === "none" ? "" : "append-"}system-prompt`, join(scratch, "system"));
  }

  const usage = { inputTokens: 0, outputTokens: 0 };
  let state: string | undefined;
  let last: z.infer<typeof assistantMessage> | undefined;
  const exit = await runProgram({
    ...turn,
    command: turn.program ?? command,
    args,
    input: turn.prompt,
    onEvent(json) {
      const event = hostEvent.safeParse(json).data;
      if (event?.type === "session") state = event.id;
      else if (event?.type === "message_update") {
        const { type, delta } = event.assistantMessageEvent;
        turn.onUpdate({ type: type === "text_delta" ? "text" : "thought", text: delta });
      } else if (event?.type === "message_end") {
        last = event.message;
        const request = figuresOf(last.usage);
        usage.inputTokens += request.inputTokens;
        usage.outputTokens += request.outputTokens;
        turn.onUsage?.({ model: last.model, provider: last.provider, ...request });
      } else if (event?.type === "tool_execution_start") {
        turn.onUpdate({ type: "tool-start", id: event.toolCallId, name: event.toolName, input: event.args });
      } else if (event) turn.onUpdate({ type: "tool-end", id: event.toolCallId, failed: event.isError ?? false });
    },
  });
  // Pi exits with 0 even when the provider refused it.
  if (!last || !exit.ok || !["stop", "length"].includes(last.stopReason)) {
    throw turnFailed(command, last?.errorMessage ?? exit.summary);
  }
  const content = last.content.map(({ text = "" }) => text).join("");
  return {
    content,
    model: last.model,
    usage,
    state,
    stopReason: last.stopReason === "length" ? "max_tokens" : undefined,
  };
}
