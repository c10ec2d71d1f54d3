import { createSandbox } from "@bridge-harness/testing";
import { onTestFinished, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { withRepeats } from "../repeats.ts";
import { passBaton } from "./chain.ts";

test.each(withRepeats(brokers.slice(0, 1), brokers.slice(1)))(
  "one prompt gives three round trips between Claude Code and Pi on $name",
  async ({ start }) => {
    const box = await createSandbox();
    onTestFinished(() => box.close());
    await start(box);
    await passBaton(box, ["claude", "pi", "claude", "pi", "claude", "pi", "claude"]);
  },
);
