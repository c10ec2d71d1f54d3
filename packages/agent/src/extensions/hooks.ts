import { BridgeError, messageOf } from "@bridge-harness/core";
import type { Environment } from "@bridge-harness/headless";
import * as z from "zod/mini";
import type { Emit } from "../events.ts";
import type { Need } from "../permissions/needs.ts";
import type { Rule } from "../permissions/rules.ts";

/** Their names, their input and their output are Claude Code's. */
export const hookEvents = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "Notification",
  "Stop",
  "SubagentStop",
  "PreCompact",
  "SessionEnd",
] as const;
export type HookEvent = (typeof hookEvents)[number];

export interface Hook {
  readonly event: HookEvent;
  /** For the person: what it is, and where it comes from. */
  readonly label: string;
  readonly matcher?: RegExp;
  readonly only?: Rule;
  /** Resolves with nothing, with text for the model, or with a hook's JSON output. */
  run(input: Record<string, unknown>, context: { env: Environment; signal: AbortSignal }): Promise<unknown>;
}

export interface Occasion {
  /** What a matcher is tried on: a tool's names, or the cause of the event. Without any, matchers do not apply. */
  readonly names?: readonly string[];
  readonly needs?: readonly Need[];
  readonly input?: Record<string, unknown>;
}

/** What the hooks of one event say, together. */
export interface HookOutcome {
  /** Why the prompt or the call is refused, or why the agent is not to stop yet. */
  block?: string;
  permission?: "allow" | "ask";
  updatedInput?: Record<string, unknown>;
  /** For the model. */
  readonly context: string[];
}

export interface HookSession {
  readonly hooks: readonly Hook[];
  readonly env: Environment;
  /** The fields that every event's input has. */
  readonly input: Record<string, unknown>;
  readonly emit: Emit;
}

const text = z.nullish(z.string());
const output = z.object({
  continue: z.optional(z.boolean()),
  stopReason: text,
  systemMessage: text,
  decision: text,
  reason: text,
  hookSpecificOutput: z.optional(
    z.object({
      permissionDecision: text,
      permissionDecisionReason: text,
      additionalContext: text,
      updatedInput: z.optional(z.record(z.string(), z.unknown())),
    }),
  ),
});

export function hookEvent(typed: string): HookEvent | undefined {
  return hookEvents.find((event) => event.toLowerCase() === typed.toLowerCase().replace(/[_-]/g, ""));
}

export class Hooks {
  readonly #session: (() => HookSession) | undefined;

  /** Without a session there are no hooks. */
  constructor(session?: () => HookSession) {
    this.#session = session;
  }

  /** Runs an event's hooks in order. One that fails is reported and blocks nothing. */
  async fire(event: HookEvent, { names, needs = [], input }: Occasion, signal: AbortSignal): Promise<HookOutcome> {
    const outcome: HookOutcome = { context: [] };
    const session = this.#session?.();
    if (!session) return outcome;
    for (const { matcher, only, label, run } of session.hooks.filter((hook) => hook.event === event)) {
      if (matcher && names && !names.some((name) => matcher.test(name))) continue;
      if (only && !needs.some((need) => only.touches(need))) continue;
      const said = await run({ ...session.input, hook_event_name: event, ...input }, { env: session.env, signal })
        .then((result) =>
          output.parse(
            typeof result === "string" ? { hookSpecificOutput: { additionalContext: result } } : (result ?? {}),
          ),
        )
        .catch((error: unknown) => {
          signal.throwIfAborted();
          session.emit({ type: "notice", text: `The ${event} hook ${label} failed: ${messageOf(error)}` });
        });
      if (!said) continue;
      if (said.systemMessage) session.emit({ type: "notice", text: said.systemMessage });
      if (said.continue === false) {
        if (/Stop|Session/.test(event)) return { context: [] };
        throw new BridgeError("STOPPED_BY_HOOK", said.stopReason || `the ${event} hook ${label} ended the turn.`);
      }
      merge(outcome, said);
    }
    return outcome;
  }
}

/** A refusal outranks a question, and a question outranks an approval. */
function merge(
  outcome: HookOutcome,
  { decision, reason, hookSpecificOutput: specific = {} }: z.infer<typeof output>,
): void {
  const verdicts = [specific.permissionDecision, decision];
  if (verdicts.includes("deny") || verdicts.includes("block")) {
    outcome.block ??= specific.permissionDecisionReason || reason || "It gave no reason.";
  }
  if (verdicts.includes("ask")) outcome.permission = "ask";
  if (verdicts.includes("allow") || verdicts.includes("approve")) outcome.permission ??= "allow";
  outcome.updatedInput = specific.updatedInput ?? outcome.updatedInput;
  if (specific.additionalContext) outcome.context.push(specific.additionalContext);
}
