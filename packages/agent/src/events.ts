import type { RequestUsage } from "@bridge-harness/headless";

/** What a turn reports while it runs. */
export type AgentEvent =
  | { readonly type: "text" | "thought" | "notice"; readonly text: string }
  | { readonly type: "tool-start"; readonly id: string; readonly name: string; readonly input: unknown }
  | { readonly type: "tool-progress"; readonly id: string; readonly text: string }
  /** `asking` says that the person is about to be asked to approve it. */
  | { readonly type: "tool-diff"; readonly id: string; readonly text: string; readonly asking: boolean }
  | { readonly type: "tool-end"; readonly id: string; readonly failed: boolean; readonly text: string }
  | { readonly type: "usage"; readonly provider: string; readonly model: string; readonly tokens: Tokens }
  /** How full the conversation is. At 1 it is compacted. */
  | { readonly type: "context"; readonly share: number }
  /** The conversation was compacted or cleared. */
  | { readonly type: "forgot"; readonly inTurn: boolean }
  | { readonly type: "todos"; readonly items: readonly Todo[] };

export type Emit = (event: AgentEvent) => void;

export interface Tokens {
  /** Cached tokens included. */
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly output: number;
}

export function requestOf({ provider, model, tokens }: Extract<AgentEvent, { type: "usage" }>): RequestUsage {
  const { input, output, cacheRead, cacheWrite } = tokens;
  return {
    provider,
    model,
    inputTokens: input,
    cachedTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
    outputTokens: output,
  };
}

export interface Todo {
  readonly content: string;
  readonly status: "pending" | "in_progress" | "completed";
}

export interface Question {
  readonly title: string;
  /** Shown whole, above the question. */
  readonly detail?: string;
  readonly options: readonly string[];
}

/** Puts a question to the person, and resolves with the index of their answer. Absent where there is no terminal. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<number>;
