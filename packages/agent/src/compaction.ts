import type { ModelMessage } from "ai";
import { withoutImages } from "./images.ts";

const charactersPerToken = 4;

export const summaryInstructions: string =
  "Summarize this conversation for the agent that will continue it without seeing it. Keep the requests, decisions, " +
  "findings, file names and open work, and who said what. Answer with the summary alone.";

/**
 * Returns the messages as they are while they fit, and otherwise one message: a summary, then the request
 * being worked on, word for word. One message is valid for every provider, where a cut between a tool call and its
 * result is not.
 */
export async function compact(
  messages: ModelMessage[],
  request: string,
  contextTokens: number,
  summarize: (transcript: string) => Promise<string>,
): Promise<ModelMessage[]> {
  const transcript = messages.map(withoutImages).map(render).join("\n");
  if (messages.length === 1 || transcript.length <= contextTokens * charactersPerToken) return messages;
  const content = `A summary of the conversation so far:\n\n${await summarize(transcript)}\n\nThe current request:\n\n${request}`;
  return [{ role: "user", content }];
}

function render({ role, content }: ModelMessage): string {
  if (typeof content === "string") return `${role}: ${content}`;
  // Providers' signatures and encrypted reasoning are long, and say nothing to a reader.
  return `${role}: ${JSON.stringify(content, (key, value: unknown) => (key === "providerOptions" ? undefined : value))}`;
}
