import { readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import {
  type Headless,
  lendTools,
  longestCallMs,
  type RequestUsage,
  runProgram,
  type ToolServer,
  type Turn,
  type TurnResult,
  totalOf,
  turnFailed,
  withScratchFolder,
} from "@bridge-harness/headless/internal";
import { countWhile, type Transcript } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";
import { denyRules } from "./deny-rules.ts";
import { transcriptOf } from "./transcript.ts";

const off = (features: string) => features.split(" ").map((feature) => `--disable=${feature}`);
const set = (...settings: string[]) => settings.flatMap((setting) => ["-c", setting]);
const always = [
  ...off(
    "hooks memories plugins apps multi_agent goals image_generation sleep_tool tool_suggest browser_use computer_use",
  ),
  ...set("agents.enabled=false", "tools.experimental_request_user_input.enabled=false"),
  ...set("approval_policy=never", "notify=[]"),
  // A rule of the user's can let a command out of the sandbox.
  "--ignore-rules",
];
/** Its sandbox lets a command read any file. */
const withoutOwnTools = [
  ...off("shell_tool view_image"),
  ...set("project_doc_max_bytes=0", "skills.include_instructions=false"),
];

const tokens = z.object({ input_tokens: z.number(), output_tokens: z.number() });
const resumeState = z.object({ thread: z.string(), total: tokens });
const item = z.object({
  id: z.string(),
  type: z.string(),
  text: z.optional(z.string()),
  command: z.optional(z.string()),
  status: z.optional(z.string()),
});
const hostEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  z.object({ type: z.enum(["item.started", "item.completed"]), item }),
  z.object({ type: z.literal("turn.completed"), usage: tokens }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

export const codexHeadless: Headless = {
  name: "codex",
  accepts: ["program"],
  offersTools: true,
  lostConversation: /no rollout found for thread id/,
  caveats: {
    always: [
      "With some models Codex offers a few tools that cannot be switched off. They run in its read-only sandbox.",
      "Its global AGENTS.md is always loaded.",
    ],
  },
  run: (given) =>
    lendTools(given, denyRules, (turn, server) => withScratchFolder((scratch) => run(turn, scratch, server))),
};

async function run(turn: Turn, scratch: string, server: ToolServer | undefined): Promise<TurnResult> {
  const earlier = turn.conversation?.state ? resumeState.parse(JSON.parse(turn.conversation.state)) : undefined;
  const plain = turn.permissions === "none";
  const isFull = turn.permissions === "full";
  const servers = [...(await serversSwitchedOff(turn)), ...(server ? [entryOf(server)] : [])];
  const settings = [
    `sandbox_mode=${isFull ? "danger-full-access" : "read-only"}`,
    `mcp_servers={${servers.join(",")}}`,
  ];
  if (!isFull) settings.push("web_search=disabled");
  if (turn.system && plain) {
    await writeFile(join(scratch, "system"), turn.system);
    settings.push(`model_instructions_file=${JSON.stringify(join(scratch, "system"))}`);
  } else if (turn.system) settings.push(`developer_instructions=${JSON.stringify(turn.system)}`);
  const args = ["exec", ...(earlier ? ["resume", earlier.thread] : []), "--json", "--skip-git-repo-check"];
  args.push(...always, ...(isFull ? [] : withoutOwnTools), ...set(...settings));
  if (turn.model) args.push(`--model=${turn.model}`);
  if (!turn.conversation) args.push("--ephemeral");

  let thread = "";
  let content = "";
  let failure: string | undefined;
  let total: z.infer<typeof tokens> | undefined;
  let transcript: Transcript | undefined;
  const running = runProgram({
    ...turn,
    command: turn.program ?? "codex",
    args: [...args, "-"],
    input: turn.prompt,
    onEvent(json) {
      const event = hostEvent.safeParse(json).data;
      if (event?.type === "thread.started") {
        thread = event.thread_id;
        transcript = transcriptOf({ ...turn.env }, thread);
      } else if (event?.type === "turn.completed") total = event.usage;
      else if (event?.type === "turn.failed") failure = event.error.message;
      else if (event) {
        const { id, type, text, command, status } = event.item;
        if (event.type === "item.started") {
          if (status) turn.onUpdate({ type: "tool-start", id, name: type, input: { command } });
        } else if (status) turn.onUpdate({ type: "tool-end", id, failed: status !== "completed" });
        else if (text) {
          if (type === "agent_message") content = text;
          turn.onUpdate({ type: type === "agent_message" ? "text" : "thought", text });
        }
      }
    },
  });
  const requests: RequestUsage[] = [];
  const onUsage = (request: RequestUsage): void => {
    requests.push(request);
    turn.onUsage?.(request);
  };
  const exit = await countWhile(running, () => transcript, { ...turn, onUsage });
  if (!total) throw turnFailed("Codex", failure ?? exit.summary);
  return {
    content,
    model: turn.model ?? (await configuredModel(turn)),
    // Codex counts from the start of the thread, so the difference also holds any turn that failed in between.
    usage:
      requests.length > 0
        ? totalOf(requests)
        : {
            inputTokens: Math.max(total.input_tokens - (earlier?.total.input_tokens ?? 0), 0),
            outputTokens: Math.max(total.output_tokens - (earlier?.total.output_tokens ?? 0), 0),
          },
    state: JSON.stringify({ thread, total }),
  };
}

/** Codex has no switch for all MCP servers, and ignoring its settings would lose the user's provider. */
async function serversSwitchedOff(turn: Turn): Promise<string[]> {
  const lines: string[] = [];
  const args = ["mcp", "list", "--json", ...off("plugins")];
  const command = turn.program ?? "codex";
  const exit = await runProgram({ ...turn, command, args, input: "", onLine: (line) => lines.push(line) });
  if (!exit.ok) throw turnFailed("Codex", exit.summary);
  const servers = z.array(z.object({ name: z.string() })).parse(JSON.parse(lines.join("\n")));
  return servers.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`);
}

function entryOf({ name, command, args, variable }: ToolServer): string {
  const fields = {
    command,
    args,
    env_vars: [variable],
    required: true,
    default_tools_approval_mode: "approve",
    omit_tools_from: ["deferred", "code_mode"],
    tool_timeout_sec: longestCallMs / 1000,
  };
  return `${name}={${Object.entries(fields).map(([key, value]) => `${key}=${JSON.stringify(value)}`)}}`;
}

/** The model that Codex's settings name, since its events name none. */
async function configuredModel({ env }: Turn): Promise<string> {
  const { parse } = await import("smol-toml");
  const file = join(env.CODEX_HOME || join(env.HOME ?? homedir(), ".codex"), "config.toml");
  return readFile(file, "utf8")
    .then((text) => z.string().parse(parse(text).model))
    .catch(() => "default");
}
