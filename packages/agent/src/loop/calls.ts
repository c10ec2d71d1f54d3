import { messageOf } from "@bridge-harness/core";
import { refusalOf, toolRequest } from "@bridge-harness/kit";
import { hasCode } from "@bridge-harness/system";
import type { AgentTool, Call, CallContext } from "../tools/tool.ts";
import type { ToolCall } from "./request.ts";
import type { Run } from "./run.ts";
import { adopt } from "./run.ts";

export interface CallResult {
  readonly failed: boolean;
  readonly text: string;
  /** The file that it read or changed. */
  readonly file?: string;
}

const resultCharacters = 30_000;
const nobodyToAsk =
  "This needs the person's approval, and nobody is there to ask. They can grant it with --allow or --mode.";

/** Takes one call through hooks, the gate and the person, and runs it. Rejects only if the turn is to end. */
export async function perform(
  run: Run,
  tools: readonly AgentTool[],
  request: ToolCall,
  show: CallContext["show"],
): Promise<CallResult> {
  const { toolCallId: id, toolName: name, input } = request;
  let result: CallResult = { failed: true, text: "Interrupted." };
  run.emit({ type: "tool-start", id, name, input });
  try {
    const tool = tools.find((each) => each.name === name);
    if (!tool) throw new Error(`There is no tool "${name}". Use ${tools.map((each) => each.name).join(", ")}.`);
    const { text, file } = await guarded(run, tool, request, show);
    result = { failed: false, text: shorten(text), file };
  } catch (error) {
    run.signal.throwIfAborted();
    if (hasCode(error, "STOPPED_BY_HOOK")) throw error;
    result = { failed: true, text: shorten(messageOf(error)) };
  } finally {
    run.emit({ type: "tool-end", id, failed: result.failed, text: result.text });
  }
  return result;
}

async function guarded(
  run: Run,
  tool: AgentTool,
  request: ToolCall,
  show: CallContext["show"],
): Promise<Omit<CallResult, "failed">> {
  const { hooks, gate, signal, emit } = run;
  const id = request.toolCallId;
  let { input } = request;
  let call = tool.prepare(input);
  const before = await hooks.fire("PreToolUse", occasion(tool, call, id, input), signal);
  if (before.block) throw new Error(`A hook refused this: ${before.block}`);
  if (before.updatedInput) {
    input = {
      ...(input instanceof Object && input),
      ...(tool.fromHooks?.(before.updatedInput) ?? before.updatedInput),
    };
    call = tool.prepare(input);
  }

  const verdict = gate.judge(call.needs, before.permission);
  if (verdict.decision === "deny") throw new Error(verdict.reason);
  const diff = await call.diff?.();
  if (diff) emit({ type: "tool-diff", id, text: diff, asking: verdict.decision === "ask" });
  if (verdict.decision === "ask") {
    if (!run.consent) throw new Error(nobodyToAsk);
    const { question: title = `Use ${tool.name}?`, detail = JSON.stringify(input, null, 2) } = call;
    const edit = diff && call.file ? ({ kind: "edit", file: call.file, diff } as const) : undefined;
    const shown = call.shown ?? edit ?? toolRequest(tool.name, input);
    const answer = await run.consent({ title, detail, needs: verdict.needs, shown }, signal);
    if (answer.decision === "deny") throw new Error(answer.reason ? refusalOf(answer) : "The person declined this.");
  }

  signal.throwIfAborted();
  const progress = (text: string) => emit({ type: "tool-progress", id, text });
  const text = await call
    .run({ signal, show, progress, adopt: (definition) => adopt(run, definition) })
    .catch(async (error: unknown) => {
      signal.throwIfAborted();
      const failure = await hooks.fire(
        "PostToolUseFailure",
        occasion(tool, call, id, input, { error: messageOf(error) }),
        signal,
      );
      throw new Error([messageOf(error), ...failure.context].join("\n\n"));
    });
  const tool_response = call.forHooks?.response?.(text) ?? [{ type: "text", text }];
  const after = await hooks.fire("PostToolUse", occasion(tool, call, id, input, { tool_response }), signal);
  const objection = after.block ? [`A hook objects: ${after.block}`] : [];
  return {
    text: [after.updatedOutput ?? text, ...before.context, ...after.context, ...objection].join("\n\n"),
    file: call.file,
  };
}

function occasion(tool: AgentTool, { forHooks, needs }: Call, id: string, input: unknown, more?: object) {
  const name = forHooks?.name ?? tool.ruleName;
  return {
    names: [name, forHooks?.formerName ?? name, tool.name],
    needs,
    input: { tool_name: name, tool_input: forHooks?.input ?? input, tool_use_id: id, ...more },
  };
}

function shorten(text: string): string {
  if (text.length <= resultCharacters) return text || "[no output]";
  const half = resultCharacters / 2;
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(-half)}`;
}
