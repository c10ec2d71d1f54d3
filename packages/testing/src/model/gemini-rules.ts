import * as z from "zod/mini";
import type { ModelRequest } from "./script.ts";

const Thinking = z.object({ thinkingBudget: z.optional(z.number()), thinkingLevel: z.optional(z.string()) });
const Body = z.object({ generationConfig: z.optional(z.object({ thinkingConfig: z.optional(Thinking) })) });

export function geminiFault({ model, body }: ModelRequest): string | undefined {
  const { thinkingBudget: budget, thinkingLevel: level } = Body.parse(body).generationConfig?.thinkingConfig ?? {};
  if (level && budget !== undefined) return "a request has a thinking level or a budget, and not both.";
  if (level && model.startsWith("gemini-2")) return `${model} takes no thinking level.`;
  if (budget !== undefined && model.startsWith("gemini-4")) return `${model} takes no thinking budget.`;
  const stopsThinking = level === "minimal" || (budget !== undefined && budget >= 0 && budget < 128);
  return stopsThinking && model.includes("-pro") ? `${model} only works in thinking mode.` : undefined;
}
