import { join } from "node:path";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { type Environment, withScratchFolder } from "@bridge-harness/headless";
import * as z from "zod/mini";
import { readText } from "../config/files.ts";
import type { Emit } from "../events.ts";
import type { Need } from "../permissions/needs.ts";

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
  /** Whether a call with this need concerns it. */
  only?(need: Need): boolean;
  /** Nothing waits for it. What it has for the model goes with a later prompt or result. */
  readonly inBackground?: boolean;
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
  /** What the model gets in place of the call's result. */
  updatedOutput?: string;
  /** For the model. */
  readonly context: string[];
}

export interface HookSession {
  readonly hooks: readonly Hook[];
  readonly env: Environment;
  /** The fields that every event's input has. */
  readonly input: { readonly session_id?: string } & Record<string, unknown>;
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
      updatedToolOutput: z.optional(z.unknown()),
      updatedMCPToolOutput: z.optional(z.unknown()),
      updatedInput: z.optional(z.record(z.string(), z.unknown())),
    }),
  ),
});

export function hookEvent(typed: string): HookEvent | undefined {
  return hookEvents.find((event) => event.toLowerCase() === typed.toLowerCase().replace(/[_-]/g, ""));
}

/** Takes the place of a guard that cannot be run: the person is asked about the call, or the prompt is refused. */
export function standIn(event: "PreToolUse" | "UserPromptSubmit", origin: string): Hook {
  const label = `in place of a guard in ${origin}`;
  const reason = `${origin} has a guard that this agent cannot run. Give it a "command", or remove it.`;
  return { event, label, run: async () => ({ decision: event === "PreToolUse" ? "ask" : "block", reason }) };
}

export class Hooks {
  /** What the `SessionStart` hooks wrote to `CLAUDE_ENV_FILE`: a script that runs before each command. */
  exports = "";
  readonly #session: () => HookSession;
  readonly #adopted = new Set<Hook>();
  readonly #late: string[] = [];
  #background = new AbortController();

  /** Without a session it has only the hooks that it adopts. */
  constructor(session: () => HookSession = () => ({ hooks: [], env: {}, input: {}, emit() {} })) {
    this.#session = session;
  }

  get sessionId(): string | undefined {
    return this.#session().input.session_id;
  }

  /** Adds a skill's hooks, until the session ends. */
  adopt(hooks: readonly Hook[]): void {
    for (const hook of hooks) this.#adopted.add(hook);
  }

  /** These hooks and a subagent's own, to which its end is a `Stop`. */
  forSubagent(name: string, own: readonly Hook[]): Hooks {
    const added = own.map((hook): Hook => (hook.event === "Stop" ? { ...hook, event: "SubagentStop" } : hook));
    const hooks = new Hooks(() => {
      const session = this.#session();
      return {
        ...session,
        hooks: [...session.hooks, ...this.#adopted, ...added],
        input: { ...session.input, agent_type: name },
      };
    });
    hooks.#background = this.#background;
    return hooks;
  }

  /** Stops those that still run, and forgets what the session added. */
  endSession(): void {
    this.#background.abort();
    this.#background = new AbortController();
    this.#adopted.clear();
    this.#late.length = 0;
    this.exports = "";
  }

  /** Runs an event's hooks in order. One that fails is reported and blocks nothing. */
  async fire(event: HookEvent, { names, needs = [], input }: Occasion, signal: AbortSignal): Promise<HookOutcome> {
    const session = this.#session();
    const hooks = [...session.hooks, ...this.#adopted]
      .filter((hook) => hook.event === event)
      .filter(({ matcher }) => !matcher || !names || names.some((name) => matcher.test(name)))
      .filter(({ only }) => !only || needs.some(only));
    const due = { ...session, hooks, input: { ...session.input, hook_event_name: event, ...input } };
    if (event !== "SessionStart" || hooks.length === 0) return this.#runAll(event, due, signal);
    return withScratchFolder(async (folder) => {
      const CLAUDE_ENV_FILE = join(folder, "exports.sh");
      const outcome = await this.#runAll(event, { ...due, env: { ...due.env, CLAUDE_ENV_FILE } }, signal);
      this.exports += `${(await readText(CLAUDE_ENV_FILE)) ?? ""}\n`;
      return outcome;
    });
  }

  async #runAll(event: HookEvent, due: HookSession, signal: AbortSignal): Promise<HookOutcome> {
    const outcome: HookOutcome = {
      context: ["UserPromptSubmit", "PostToolUse"].includes(event) ? this.#late.splice(0) : [],
    };
    for (const hook of due.hooks) {
      if (hook.inBackground && event !== "SessionEnd") {
        void hear(hook, due, this.#background.signal).then((said) => {
          const text = said?.hookSpecificOutput?.additionalContext ?? said?.reason;
          if (text) this.#late.push(text);
        });
        continue;
      }
      const said = await hear(hook, due, signal);
      signal.throwIfAborted();
      if (said?.continue === false) {
        if (/Stop|Session/.test(event)) return { context: [] };
        throw new BridgeError("STOPPED_BY_HOOK", said.stopReason || `the ${event} hook ${hook.label} ended the turn.`);
      }
      if (said) merge(outcome, said);
    }
    return outcome;
  }
}

/** Undefined if the hook failed or was stopped. */
async function hear(
  { event, label, run }: Hook,
  { input, env, emit }: HookSession,
  signal: AbortSignal,
): Promise<z.infer<typeof output> | undefined> {
  try {
    const result = await run(input, { env, signal });
    const said = output.parse(
      typeof result === "string" ? { hookSpecificOutput: { additionalContext: result } } : (result ?? {}),
    );
    if (said.systemMessage) emit({ type: "notice", text: said.systemMessage });
    return said;
  } catch (error) {
    if (!signal.aborted) emit({ type: "notice", text: `The ${event} hook ${label} failed: ${messageOf(error)}` });
    return undefined;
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
  if (verdicts.includes("ask") || verdicts.includes("defer")) outcome.permission = "ask";
  if (verdicts.includes("allow") || verdicts.includes("approve")) outcome.permission ??= "allow";
  outcome.updatedInput = specific.updatedInput ?? outcome.updatedInput;
  const replaced = specific.updatedToolOutput ?? specific.updatedMCPToolOutput;
  if (replaced !== undefined)
    outcome.updatedOutput = typeof replaced === "string" ? replaced : JSON.stringify(replaced);
  if (specific.additionalContext) outcome.context.push(specific.additionalContext);
}
