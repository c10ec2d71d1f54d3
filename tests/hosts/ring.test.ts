import { createSandbox, hosts } from "@bridge-harness/testing";
import { onTestFinished, test } from "vitest";
import { passBaton } from "./chain.ts";

test("one prompt sends a message round every host, and back", { timeout: 900_000 }, async () => {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const names = Object.keys(hosts);
  await passBaton(box, [...names, names[0]]);
});
