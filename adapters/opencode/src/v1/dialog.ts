import { type DialogAnswer, type HostDialog, questionsRequest, refusalOf } from "@bridge-harness/kit";
import { type Calls, requestOf } from "../dialog.ts";
import type { Client, HostEvent } from "./host.ts";

/** The dialog that this event opens, if it opens one that can be described. */
export function dialogOf(
  { type, properties }: HostEvent,
  client: Client,
  calls: Calls,
  directory: string,
): HostDialog | undefined {
  /** A plugin's client has no methods for these routes. False if the request is gone. */
  async function post(url: string, body: object): Promise<boolean> {
    const { response } = await client._client.post({ url, body, headers: { "Content-Type": "application/json" } });
    if (response.ok || response.status === 404) return response.ok;
    throw new Error(`OpenCode answered HTTP ${response.status}`);
  }

  if (type === "permission.asked") {
    const { id, permission: action, patterns: resources, metadata, tool } = properties;
    const replyOf = (answer: DialogAnswer): object =>
      answer.decision === "allow" ? { reply: "once" } : { reply: "reject", message: refusalOf(answer) };
    return {
      request: requestOf({ action, resources, metadata, input: calls.inputOf(tool?.callID) }, directory),
      answer: (answer) => post(`/permission/${id}/reply`, replyOf(answer)),
    };
  }
  const request = type === "question.asked" && questionsRequest(properties);
  if (!request) return undefined;
  // Rejecting a question would end the turn, so a refusal goes in as the person's own words.
  const answersOf = (answer: DialogAnswer): string[][] =>
    request.questions.map((_, index) => [
      answer.decision === "allow" ? (answer.choices?.[index] ?? "") : refusalOf(answer),
    ]);
  return { request, answer: (answer) => post(`/question/${properties.id}/reply`, { answers: answersOf(answer) }) };
}
