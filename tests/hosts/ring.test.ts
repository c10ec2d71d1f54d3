import { createSandbox } from "@bridge-harness/testing";
import { onTestFinished, test } from "vitest";
import { passBaton } from "./chain.ts";

test("one prompt sends a message round Claude Code, Codex, Gemini CLI and Pi, and back", async () => {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  await passBaton(box, ["claude-code", "codex", "gemini", "pi", "claude-code"]);
});
