import { BridgeError } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";

/** How much a model may think. Some providers take a number of tokens, and others a word. */
export interface Thinking {
  readonly tokens: number;
  readonly effort: "none" | "low" | "medium" | "high";
}

const levels: readonly Thinking[] = [
  { effort: "none", tokens: 0 },
  { effort: "low", tokens: 4000 },
  { effort: "medium", tokens: 10_000 },
  { effort: "high", tokens: 24_000 },
];

/** Undefined leaves it to the model. */
export function parseThinking(typed: string | undefined): Thinking | undefined {
  const text = typed?.trim().toLowerCase().replace(/^off$/, "none");
  if (!text || text === "default") return undefined;
  const named = levels.find(({ effort }) => effort === text);
  if (named) return named;
  if (!/^\d+([,_]\d{3})*$/.test(text)) {
    const remedy = "Use off, low, medium, high, default or a number of tokens.";
    throw new BridgeError("INVALID_INPUT", `${quote(text)} is not a thinking budget. ${remedy}`);
  }
  const tokens = Number(text.replace(/[,_]/g, ""));
  return { tokens, effort: levels.find((level) => tokens <= level.tokens)?.effort ?? "high" };
}

export function describeThinking(thinking: Thinking | undefined): string {
  if (!thinking) return "the model's default";
  return thinking.tokens ? `${thinking.tokens} tokens (${thinking.effort})` : "off";
}
