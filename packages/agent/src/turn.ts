import { BridgeError, messageOf } from "@bridge-harness/core";
import { type Environment, type Turn, type TurnResult, type TurnTool, turnFailed } from "@bridge-harness/headless";
import {
  APICallError,
  type ImagePart,
  jsonSchema,
  type ModelMessage,
  modelMessageSchema,
  streamText,
  type ToolSet,
  tool,
} from "ai";
import pLimit from "p-limit";
import * as z from "zod/mini";
import { compact, summaryInstructions } from "./compaction.ts";
import { imageMessage, withoutImages } from "./images.ts";
import { type SelectedModel, selectModel } from "./provider.ts";

const toolResultCharacters = 30_000;
const savedConversation = z.object({ version: z.literal(1), messages: z.array(z.unknown()) });

export async function runTurn(turn: Turn): Promise<TurnResult> {
  // The AI SDK announces its warnings on standard output, which carries the answer or a protocol.
  globalThis.AI_SDK_LOG_WARNINGS ??= false;
  const model = await selectModel(turn.env, turn.model);
  if (turn.permissions === "none") return converse(turn, model, turn.system, []);

  const [{ openWorkspace }, { loadInstructions }, { projectTools }, { withMcpTools }] = await Promise.all([
    import("./workspace.ts"),
    import("./instructions.ts"),
    import("./tools.ts"),
    import("./mcp.ts"),
  ]);
  const workspace = await openWorkspace(turn);
  const instructions = await loadInstructions(workspace, turn.env);
  const system = [instructions.system, turn.system].filter(Boolean).join("\n\n");
  const tools = [...projectTools(workspace), ...instructions.tools, ...(turn.tools ?? [])];
  const result = await withMcpTools(turn, (more) => converse(turn, model, system, [...tools, ...more]));
  const patch = await workspace.patch();
  if (!patch) return result;
  const text = `\n\nThese changes were not applied. To apply them, give this text to \`git apply\`:\n\n\`\`\`diff\n${patch}\`\`\``;
  turn.onUpdate({ type: "text", text });
  return { ...result, content: result.content + text };
}

async function converse(
  turn: Turn,
  { provider, id, model }: SelectedModel,
  system: string | undefined,
  tools: readonly TurnTool[],
): Promise<TurnResult> {
  const maxSteps = setting(turn.env, "LLM_MAX_STEPS", 50);
  const contextTokens = setting(turn.env, "LLM_CONTEXT_TOKENS", 100_000);
  const usage = { inputTokens: 0, outputTokens: 0 };

  /** One model request, and the tool calls that it makes. */
  async function step(
    request: { system?: string; messages: ModelMessage[]; tools?: ToolSet },
    onUpdate: Turn["onUpdate"],
  ) {
    const result = streamText({
      ...request,
      model,
      abortSignal: turn.signal,
      // The conversation is kept here, so it must not refer to items kept by the provider.
      providerOptions: { openai: { store: false } },
      // Errors are taken from the stream. The default prints them, with the request.
      onError() {},
    });
    for await (const part of result.fullStream) {
      if (part.type === "text-delta") onUpdate({ type: "text", text: part.text });
      if (part.type === "reasoning-delta") onUpdate({ type: "thought", text: part.text });
      if (part.type === "tool-call")
        onUpdate({ type: "tool-start", id: part.toolCallId, name: part.toolName, input: part.input });
      if (part.type === "tool-result" || part.type === "tool-error") {
        onUpdate({ type: "tool-end", id: part.toolCallId, failed: part.type === "tool-error" });
      }
      if (part.type === "error") throw turnFailed(provider, describe(part.error));
    }
    turn.signal.throwIfAborted();
    const used = await result.usage;
    usage.inputTokens += used.inputTokens ?? 0;
    usage.outputTokens += used.outputTokens ?? 0;
    const { messages } = await result.response;
    return { text: await result.text, messages, finished: (await result.toolCalls).length === 0 };
  }

  const summarize = async (content: string) =>
    (await step({ system: summaryInstructions, messages: [{ role: "user", content }] }, () => {})).text;
  let messages: ModelMessage[] = [...restore(turn.conversation?.state), { role: "user", content: turn.prompt }];
  const answer = (content: string) => ({
    content,
    model: id,
    usage,
    state: turn.conversation && JSON.stringify({ version: 1, messages: messages.map(withoutImages) }),
  });
  for (let steps = 0; steps < maxSteps; steps++) {
    messages = await compact(messages, turn.prompt, contextTokens, summarize);
    const images: ImagePart[] = [];
    const result = await step({ system, messages, tools: toolSet(tools, turn.signal, images) }, turn.onUpdate);
    messages.push(...result.messages);
    if (images.length > 0) messages.push(imageMessage(images));
    if (result.finished) return answer(result.text);
  }
  const text = `Stopped unfinished after ${maxSteps} model requests, the limit set by LLM_MAX_STEPS. Ask to continue.`;
  messages.push({ role: "assistant", content: text });
  turn.onUpdate({ type: "text", text });
  return answer(text);
}

/** Calls run one at a time, so that two edits of one file in a single step do not undo each other. */
function toolSet(tools: readonly TurnTool[], signal: AbortSignal, images: ImagePart[]): ToolSet {
  const inOrder = pLimit(1);
  const entries = tools.map(({ name, description, inputSchema, call }) => {
    const execute = (input: unknown) =>
      inOrder(async () => {
        signal.throwIfAborted();
        return shorten(
          await call(input, signal, ({ data, mimeType }) =>
            images.push({ type: "image", image: data, mediaType: mimeType }),
          ),
        );
      });
    return [name, tool({ description, inputSchema: jsonSchema(inputSchema), execute })] as const;
  });
  return Object.fromEntries(entries);
}

function shorten(text: string): string {
  if (text.length <= toolResultCharacters) return text || "[no output]";
  const half = toolResultCharacters / 2;
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(-half)}`;
}

function restore(state: string | undefined): ModelMessage[] {
  if (state === undefined) return [];
  try {
    return savedConversation.parse(JSON.parse(state)).messages.map((message) => modelMessageSchema.parse(message));
  } catch (cause) {
    const detail = "the saved conversation is damaged, or from a newer version. Upgrade, or start a new one.";
    throw new BridgeError("INVALID_STATE", detail, { cause });
  }
}

function setting(env: Environment, name: string, fallback: number): number {
  const value = Number(env[name]?.trim() || fallback);
  if (Number.isInteger(value) && value > 0) return value;
  throw new BridgeError("INVALID_INPUT", `${name} is "${env[name]}". Set it to a whole number above 0.`);
}

function describe(error: unknown): string {
  const status = APICallError.isInstance(error) && error.statusCode ? `HTTP ${error.statusCode}: ` : "";
  return status + (error instanceof Error ? messageOf(error) : JSON.stringify(error));
}
