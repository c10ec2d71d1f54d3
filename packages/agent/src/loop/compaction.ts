import { BridgeError } from "@bridge-harness/core";
import type { ModelMessage } from "ai";
import { loadOverride } from "../config/instructions.ts";
import type { SelectedModel } from "../model/select.ts";
import { withoutImages } from "./images.ts";
import { request } from "./request.ts";
import type { Run } from "./run.ts";

const charactersPerToken = 4;

const summaryInstructions =
  "Summarize this conversation for the agent that will continue it without seeing it. Keep the requests, decisions, " +
  "findings, file names and open work, and who said what. Answer with the summary alone.";

/** How full the conversation is. Past 1, it is time to compact it. */
export function contextShare(messages: readonly ModelMessage[], { contextTokens }: SelectedModel): number {
  return transcriptOf(messages).length / charactersPerToken / contextTokens;
}

/**
 * Gives one message: a summary, then the request being worked on, word for word. One message is valid for every
 * provider, where a cut between a tool call and its result is not.
 */
export async function compact(
  run: Run,
  messages: readonly ModelMessage[],
  { current, focus = "" }: { readonly current?: string; readonly focus?: string },
): Promise<ModelMessage[]> {
  const { hooks, signal, setup } = run;
  const trigger = current === undefined ? "manual" : "auto";
  const before = await hooks.fire(
    "PreCompact",
    { names: [trigger], input: { trigger, custom_instructions: focus } },
    signal,
  );
  if (before.block && trigger === "manual") throw new BridgeError("STOPPED_BY_HOOK", before.block);
  const base = (await loadOverride(setup, "compact")) ?? summaryInstructions;
  const { text, isCut } = await request(
    // A cap that is meant for answers would cut the summary, and lose the rest for good.
    {
      signal,
      model: { ...run.model, maxOutputTokens: undefined },
      emit: (event) => (event.type === "usage" || event.type === "notice") && run.emit(event),
    },
    [base, focus, ...before.context].filter(Boolean).join("\n\n"),
    [{ role: "user", content: transcriptOf(messages) }],
  );
  if (isCut || !text.trim()) {
    const cause = isCut ? "the model's summary was cut short" : "the model gave an empty summary";
    throw new BridgeError("TURN_FAILED", `${cause}, so the conversation is kept as it was.`);
  }
  const after = await hooks.fire("SessionStart", { names: ["compact"], input: { source: "compact" } }, signal);
  run.emit({ type: "forgot", inTurn: trigger === "auto" });
  const parts = [
    "A summary of the conversation so far:",
    text,
    ...after.context,
    ...(current ? ["The current request:", current] : []),
  ];
  return [{ role: "user", content: parts.join("\n\n") }];
}

function transcriptOf(messages: readonly ModelMessage[]): string {
  return messages.map(withoutImages).map(render).join("\n");
}

function render({ role, content }: ModelMessage): string {
  if (typeof content === "string") return `${role}: ${content}`;
  // Providers' signatures and encrypted reasoning are long, and say nothing to a reader.
  return `${role}: ${JSON.stringify(content, (key, value: unknown) => (key === "providerOptions" ? undefined : value))}`;
}
