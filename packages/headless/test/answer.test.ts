import { expect, test } from "vitest";
import { Answer } from "../src/acp/answer.ts";

const says = (text: string) => ({ sessionUpdate: "agent_message_chunk", content: { text } });
const calls = (kind: string) => ({ sessionUpdate: "tool_call", toolCallId: kind, kind });

test.each([
  [
    "outlasts a closing update of a to-do list",
    [says("It is "), says("safe."), calls("think"), says("\n")],
    "It is safe.",
  ],
  ["is what follows such an update", [says("A plan."), calls("think"), says("It is "), says("safe.")], "It is safe."],
  ["is not what came before other work", [says("I will look."), calls("read"), calls("think")], ""],
])("an ACP agent's answer %s", (_, updates, content) => {
  const answer = new Answer({}, { onUpdate: () => {} }, { id: "s" }, () => {});
  for (const update of updates) answer.hear({ sessionId: "s", update });
  expect(answer.content).toBe(content);
});
