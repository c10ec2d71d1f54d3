import type { TurnResult } from "@bridge-harness/headless";
import type { ImagePart, ModelMessage, ToolResultPart } from "ai";
import type { AgentTool } from "../tools/tool.ts";
import type { Briefing } from "./briefing.ts";
import { type CallResult, perform } from "./calls.ts";
import { compact, contextShare } from "./compaction.ts";
import { imageMessage } from "./images.ts";
import { type Reply, request } from "./request.ts";
import type { Run } from "./run.ts";

export interface Task {
  readonly prompt: string;
  readonly earlier?: readonly ModelMessage[];
  readonly briefing: Briefing;
  readonly tools: readonly AgentTool[];
  readonly subagent?: string;
  /** Called whenever the conversation has grown and could be resumed from, even as the turn fails. */
  checkpoint?(messages: readonly ModelMessage[]): Promise<void>;
  /** Text that has come for the model since its last request. */
  interject?(): Promise<string | undefined>;
}

export interface Outcome extends Pick<TurnResult, "content" | "stopReason"> {
  readonly messages: readonly ModelMessage[];
}

const notFinished: CallResult = { failed: true, text: "The turn ended before this call finished." };

/** Without it, the model would take up the abandoned request again with the next one. */
const interrupted: ModelMessage = { role: "assistant", content: "[This turn was interrupted.]" };

/** Asks the model and runs its calls, until it answers or reaches a limit. */
export async function converse(run: Run, task: Task): Promise<Outcome> {
  let reached: readonly ModelMessage[] | undefined;
  try {
    return await takeSteps(run, task, async (messages) => {
      reached = messages;
      await task.checkpoint?.(messages);
    });
  } catch (error) {
    if (run.signal.aborted && reached) await task.checkpoint?.([...reached, interrupted]);
    throw error;
  }
}

async function takeSteps(run: Run, task: Task, checkpoint: NonNullable<Task["checkpoint"]>): Promise<Outcome> {
  const { model, hooks, signal, emit } = run;
  let messages = [...(task.earlier ?? [])];
  const add = async (...more: ModelMessage[]) => {
    messages.push(...more);
    emit({ type: "context", share: contextShare(messages, model) });
    await checkpoint(messages);
  };
  const cutShort = async (said: string, note: string, stopReason: Outcome["stopReason"]): Promise<Outcome> => {
    const text = said ? `\n\n${note}` : note;
    emit({ type: "text", text });
    await add({ role: "assistant", content: note });
    return { content: said + text, stopReason, messages };
  };

  const brief = async (): Promise<ModelMessage[]> => {
    const content = await task.briefing.update();
    return content ? [{ role: "user", content }] : [];
  };

  await add(...(await brief()), { role: "user", content: task.prompt });
  let heldBack = false;
  for (let steps = 0; steps < model.maxSteps; steps++) {
    if (messages.length > 1 && contextShare(messages, model) > 1) {
      emit({ type: "notice", text: "Compacting the conversation." });
      messages = await compact(run, messages, { current: task.prompt });
      task.briefing.forget();
    }
    const changes = await brief();
    if (changes.length > 0) await add(...changes);
    const news = await task.interject?.();
    if (news) await add({ role: "user", content: news });

    const reply = await request(run, task.briefing.system, messages, task.tools);
    await runCalls(run, task, reply, add);
    if (reply.finishReason === "length") {
      return cutShort(
        reply.text,
        "[The answer was cut short at the limit on output tokens. Ask to continue.]",
        "max_tokens",
      );
    }
    if (reply.finishReason === "content-filter")
      return cutShort(reply.text, "[The provider's filter cut the answer short.]", "refusal");
    if (reply.calls.length > 0) continue;
    if (steps === 0 && !reply.text.trim()) emit({ type: "notice", text: "The model's answer was empty." });

    const input = { stop_hook_active: heldBack, last_assistant_message: reply.text, agent_type: task.subagent };
    const { block } = await (task.subagent
      ? hooks.fire("SubagentStop", { names: [task.subagent], input }, signal)
      : hooks.fire("Stop", { input }, signal));
    if (!block) return { content: reply.text, messages };
    heldBack = true;
    emit({ type: "notice", text: `A hook keeps it going: ${block}` });
    await add({ role: "user", content: `A hook says that you are not finished: ${block}` });
  }
  const limit = task.subagent ? "its maxTurns or LLM_MAX_STEPS" : "LLM_MAX_STEPS";
  const note = `Stopped unfinished after ${model.maxSteps} model requests, the limit set by ${limit}. Ask to continue.`;
  return cutShort("", note, "max_turn_requests");
}

/**
 * Calls run one at a time, so that two edits of one file do not undo each other. Each gets a result whatever happens,
 * since providers refuse a conversation in which one has none.
 */
async function runCalls(
  run: Run,
  { tools, briefing }: Task,
  reply: Reply,
  add: (...more: ModelMessage[]) => Promise<void>,
): Promise<void> {
  const results: CallResult[] = [];
  const images: ImagePart[] = [];
  try {
    // The last call of a reply that was cut may be cut too.
    for (const call of reply.isCut ? [] : reply.calls) {
      const result = await perform(run, tools, call, ({ data, mimeType }) =>
        images.push({ type: "image", image: data, mediaType: mimeType }),
      );
      results.push(result);
      if (result.file) briefing.opened.add(result.file);
    }
  } finally {
    const content = reply.calls.map(({ toolCallId, toolName }, index): ToolResultPart => {
      const { failed, text } = results[index] ?? notFinished;
      return {
        type: "tool-result",
        toolCallId,
        toolName,
        output: { type: failed ? "error-text" : "text", value: text },
      };
    });
    await add(
      ...reply.messages,
      ...(content.length > 0 ? [{ role: "tool" as const, content }] : []),
      ...(images.length > 0 ? [imageMessage(images)] : []),
    );
  }
}
