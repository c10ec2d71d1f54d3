import type { Agent } from "@bridge-harness/core";
import { declareOwnBudget } from "@bridge-harness/usage/internal";
import { readConversation } from "./conversation.ts";
import type { WorkerDefinition } from "./definitions.ts";

/** Puts a worker under the budget of its definition, which counts all the tokens of the conversation in `file`. */
export async function applyBudget(agent: Agent, definition: WorkerDefinition, file: string): Promise<void> {
  const { budget: tokens, budgetDollars: dollars, conversation: period } = definition;
  if (!tokens && !dollars) return;
  // A conversation that cannot be read has no turns until it is mended or reset.
  const [saved] = await Promise.allSettled([readConversation(file)]);
  const { inputTokens = 0, outputTokens = 0 } = (saved.status === "fulfilled" && saved.value?.usage) || {};
  await declareOwnBudget(agent, { limit: { tokens, dollars }, period }, inputTokens + outputTokens);
}
