import { randomUUID } from "node:crypto";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type Headless,
  type Permissions,
  runProgram,
  type Turn,
  type TurnResult,
  turnFailed,
  withScratchFolder,
} from "@bridge-harness/headless";
import * as z from "zod/mini";

const readTools = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"];
const allowedTools: Record<Permissions, string[]> = {
  none: [],
  read: readTools,
  edit: [...readTools, "write_file", "replace"],
  full: ["*"],
};

/** Hooks, context files and the cap on output have no flag. Only the settings of the working folder can set them. */
function plainSettings({ maxOutputTokens }: Turn): object {
  const cap = { match: { overrideScope: "core" }, modelConfig: { generateContentConfig: { maxOutputTokens } } };
  return {
    hooksConfig: { enabled: false },
    skills: { enabled: false },
    context: { fileName: "bridge-harness-no-context.md", includeDirectoryTree: false },
    ...(maxOutputTokens && { modelConfigs: { customOverrides: [cap] } }),
  };
}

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
  resultEvent,
]);

export const geminiHeadless: Headless = {
  name: "gemini",
  accepts: ["program", "maxOutputTokens"],
  caveats: {
    always: [
      "The model sees \\@ for each @ in the prompt, which would otherwise attach a file.",
      "Gemini CLI keeps a record of every call.",
    ],
    withTools: ["The folder must be one that Gemini CLI trusts, and the hooks in your settings run."],
  },
  run: (turn) => withScratchFolder((scratch) => run(turn, scratch)),
};

async function run(turn: Turn, scratch: string): Promise<TurnResult> {
  const plain = turn.permissions === "none";
  const policy = join(scratch, "policy.toml");
  const rules = allowedTools[turn.permissions].map((tool) => rule(tool, "allow", 999));
  await writeFile(policy, [rule("*", "deny", 998), ...rules].join("\n"));
  const args = ["-o", "stream-json", "--policy", policy, "-e", "none", "--allowed-mcp-server-names", "none"];
  if (turn.permissions === "full") args.push("--approval-mode", "yolo");
  if (turn.model) args.push(`--model=${turn.model}`);
  if (turn.conversation?.state) args.push(`--resume=${turn.conversation.state}`);

  const env = { ...turn.env };
  let { cwd, prompt } = turn;
  if (plain) {
    // Gemini CLI registers each folder that it runs in and files conversations under it, so this one lasts.
    // Calls with different caps need different settings, and may run at once.
    const name = `bridge-harness-plain${turn.maxOutputTokens ? `-${turn.maxOutputTokens}` : ""}`;
    cwd = join(env.GEMINI_CLI_HOME || env.HOME || scratch, ".gemini", "tmp", name);
    await mkdir(join(cwd, ".gemini"), { recursive: true });
    // Another call may be reading it.
    const draft = join(cwd, randomUUID());
    await writeFile(draft, JSON.stringify(plainSettings(turn)));
    await rename(draft, join(cwd, ".gemini", "settings.json"));
    env.GEMINI_CLI_TRUST_WORKSPACE = "true";
  }
  if (turn.system && plain) {
    env.GEMINI_SYSTEM_MD = join(scratch, "system.md");
    await writeFile(env.GEMINI_SYSTEM_MD, turn.system);
  } else if (turn.system && !turn.conversation?.state) {
    // Its system prompt can be replaced but not added to.
    prompt = `${turn.system}\n\n${prompt}`;
  }

  let started = { session_id: "", model: "" };
  let content = "";
  let result: z.infer<typeof resultEvent> | undefined;
  const exit = await runProgram({
    command: turn.program ?? "gemini",
    args,
    cwd,
    env,
    input: prompt.replaceAll("@", "\\@").replace(/^\s*\//, "\\/"),
    signal: turn.signal,
    onEvent(json) {
      const event = hostEvent.safeParse(json).data;
      if (event?.type === "init") started = event;
      else if (event?.type === "result") result = event;
      else if (event?.type === "message") {
        content += event.content;
        turn.onUpdate({ type: "text", text: event.content });
      } else if (event?.type === "tool_use") {
        content = "";
        turn.onUpdate({ type: "tool-start", id: event.tool_id, name: event.tool_name, input: event.parameters });
      } else if (event) turn.onUpdate({ type: "tool-end", id: event.tool_id, failed: event.status !== "success" });
    },
  });
  if (result?.status !== "success") {
    // The HTTP status is only in the stack trace that it prints.
    const status = /status: (\d{3})/.exec(exit.summary)?.[1];
    const cause = result?.error?.message ?? exit.summary;
    throw turnFailed("Gemini CLI", status ? `HTTP ${status}: ${cause}` : cause);
  }
  const usage = { inputTokens: result.stats.input_tokens, outputTokens: result.stats.output_tokens };
  return { content, model: started.model, usage, state: started.session_id };
}

function rule(tool: string, decision: string, priority: number): string {
  return `[[rule]]\ntoolName = "${tool}"\ndecision = "${decision}"\npriority = ${priority}\n`;
}
