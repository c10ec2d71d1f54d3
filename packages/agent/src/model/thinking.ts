import { BridgeError } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";
import type { JSONValue } from "ai";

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

// Each provider's spelling of a budget. A model that cannot stop thinking is sent the least that it takes.
type Spelled = Record<string, JSONValue>;

/** From Claude 4.7 on, a model takes a level and ignores a budget. Most earlier ones refuse a level. */
export function anthropicThinking({ tokens, effort }: Thinking, model: string): Spelled {
  const takesLevel = /claude-[a-z]+-([5-9]|4-[7-9])\b/.test(model);
  // The AI SDK knows which models refuse `disabled`, and leaves it out for those.
  if (tokens === 0) return { thinking: { type: "disabled" }, ...(takesLevel && { effort: "low" }) };
  if (takesLevel) return { thinking: { type: "adaptive" }, effort };
  return { thinking: { type: "enabled", budgetTokens: Math.max(tokens, 1024) } };
}

export function openaiThinking({ effort }: Thinking, model: string): Spelled {
  if (effort !== "none") return { reasoningEffort: effort };
  if (/^gpt-5(-|$)/.test(model)) return { reasoningEffort: "minimal" };
  return { reasoningEffort: /^(o\d|gpt-6-astra|gpt-6\.1-sol)/.test(model) ? "low" : effort };
}

/** Gemini 2.5 takes a budget within a range. Later models take a level, and all of them have `low` and `high`. */
export function geminiThinking({ tokens, effort }: Thinking, model: string): Spelled {
  const includeThoughts = tokens > 0;
  if (model.includes("gemini-2")) {
    const [least, most] = model.includes("-pro")
      ? [128, 32_768]
      : [tokens && model.includes("-lite") ? 512 : 0, 24_576];
    return { thinkingBudget: Math.min(Math.max(tokens, least), most), includeThoughts };
  }
  if (effort === "none") return { thinkingLevel: model.includes("gemini-3-flash") ? "minimal" : "low" };
  return { thinkingLevel: effort === "medium" && model.includes("gemini-3-pro") ? "high" : effort, includeThoughts };
}
