import type { Turn, TurnResult } from "@bridge-harness/headless";
import { type Emit, requestOf } from "../events.ts";
import { type ModelChoice, selectModel } from "../model/select.ts";
import type { AgentTool } from "../tools/tool.ts";
import type { Journal } from "../workspace/journal.ts";
import { Briefing, type Section } from "./briefing.ts";
import { converse, type Task } from "./converse.ts";
import type { Equipment } from "./equipment.ts";
import type { Run } from "./run.ts";
import { parseState, type State, stateOf } from "./state.ts";
import { systemPrompt } from "./system-prompt.ts";

/** What a turn is given by whoever runs it: a worker gives little, and the `agent` command all of it. */
export interface Harness extends Pick<Run, "setup" | "gate" | "hooks" | "consent">, Pick<Task, "interject"> {
  readonly choice?: ModelChoice;
  readonly journal?: Journal;
  readonly emit?: Emit;
  /** Added to the system prompt. */
  notes?(): Promise<Section[]>;
  /** Added to the equipment's. */
  tools(run: Run, equipment: Equipment): readonly AgentTool[];
  /** Gives the text that the model is sent. Default: the turn's prompt. */
  compose?(run: Run, tools: readonly AgentTool[]): Promise<string>;
  checkpoint?(state: string): Promise<void>;
}

export function beginRun(
  { env, signal, model, maxOutputTokens }: Pick<Turn, "env" | "signal" | "model" | "maxOutputTokens">,
  harness: Harness,
  emit: Emit,
): Run {
  const { setup, gate, hooks, consent, choice } = harness;
  const modelCalled = (name: string | undefined) =>
    selectModel(env, setup.settings, { maxOutputTokens, ...choice, model: name });
  return { setup, gate, hooks, consent, env, signal, emit, modelCalled, model: modelCalled(model ?? choice?.model) };
}

export async function runTurn(turn: Turn, harness: Harness): Promise<TurnResult> {
  const usage = { inputTokens: 0, outputTokens: 0 };
  const run = beginRun(turn, harness, (event) => {
    harness.emit?.(event);
    if (event.type === "text" || event.type === "thought") turn.onUpdate({ type: event.type, text: event.text });
    if (event.type === "tool-start") turn.onUpdate(event);
    if (event.type === "tool-end") turn.onUpdate({ type: event.type, id: event.id, failed: event.failed });
    if (event.type === "usage") {
      usage.inputTokens += event.tokens.input;
      usage.outputTokens += event.tokens.output;
      turn.onUsage?.(requestOf(event));
    }
  });
  const equipment =
    run.gate.access === "none"
      ? undefined
      : (await import("./equipment.ts")).equip(run, turn.tools ?? [], harness.journal);
  const tools = equipment ? [...equipment.tools, ...equipment.lent, ...harness.tools(run, equipment)] : [];
  const earlier = parseState(turn.conversation?.state);
  const briefing = new Briefing(
    async (opened) => [
      ...(equipment ? await systemPrompt(run.setup, equipment.workspace, { opened }) : []),
      ...((equipment && (await harness.notes?.())) ?? []),
      { text: turn.system ?? "" },
    ],
    earlier.briefed,
  );
  const stateWith = (messages: State["messages"]) => stateOf({ messages, briefed: briefing.saved });
  const { checkpoint, interject } = harness;
  const { content, stopReason, messages } = await converse(run, {
    prompt: (await harness.compose?.(run, tools)) ?? turn.prompt,
    earlier: earlier.messages,
    briefing,
    // Of two tools with one name, the first is kept.
    tools: tools.filter((tool) => tools.find(({ name }) => name === tool.name) === tool),
    checkpoint: checkpoint && ((grown) => checkpoint(stateWith(grown))),
    interject,
  });
  const patch = await equipment?.workspace.patch();
  const text = patch
    ? `\n\nThese changes were not applied. To apply them, give this text to \`git apply\`:\n\n\`\`\`diff\n${patch}\`\`\``
    : "";
  if (text) run.emit({ type: "text", text });
  const state = turn.conversation && stateWith(messages);
  // A worker's verdict is its last line, so the patch goes first.
  const answer = text ? `${text.trimStart()}\n\n${content}` : content;
  return { content: answer, model: run.model.id, usage, state, ...(stopReason && { stopReason }) };
}
