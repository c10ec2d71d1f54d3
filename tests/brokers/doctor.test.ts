import { createSandbox } from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { today } from "../compatibility/released.ts";
import { brokers } from "./servers.ts";

test.each(brokers)(
  "doctor passes $name with two clients, twice, and leaves nobody on the roster",
  async ({ start }) => {
    const box = await createSandbox();
    onTestFinished(() => box.close());
    await start(box);
    for (let run = 0; run < 2; run++) {
      expect((await today.run(box, ["doctor"])).stdout).toContain("two clients see each other, cannot take one name");
    }
    expect((await today.run(box, ["agents", "--json"])).stdout).not.toContain("doctor");
  },
);
