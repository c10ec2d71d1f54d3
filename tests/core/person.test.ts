import { cp, rename } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { released, today } from "../compatibility/released.ts";
import { createWorld } from "./world.ts";

async function machine() {
  const { box, observe } = await createWorld();
  const preload = await box.write(
    "hostname.mjs",
    `import os from "node:os";
import { syncBuiltinESMExports } from "node:module";
os.hostname = () => process.env.TEST_HOSTNAME;
syncBuiltinESMExports();`,
  );
  /** The id under which a build's `send` acts while the machine has this name. */
  async function personOn(hostname: string, build = today) {
    const env = { TEST_HOSTNAME: hostname, NODE_OPTIONS: `--import=${pathToFileURL(preload)}` };
    const { stdout, stderr } = await build.run(box, ["send", "--to", "*", "hello"], { env });
    expect(stdout, stderr).toMatch(/^Sent/);
    const bridge = observe();
    const { messages } = await bridge.history({ limit: 1 });
    await bridge.close();
    return messages[0].from.id;
  }
  return { box, personOn };
}

test("the person of a released home stays the same when the hostname changes", async () => {
  const { personOn } = await machine();
  const id = await personOn("at-home", await released());
  expect(await personOn("at-home")).toBe(id);
  expect(await personOn("in-a-cafe")).toBe(id);
});

test("another home is another person, and so is a copy of this home on another machine", async () => {
  const [first, second] = [await machine(), await machine()];
  const id = await first.personOn("laptop");
  expect(await second.personOn("laptop")).not.toBe(id);

  const { box } = first;
  await today.run(box, ["broker", "stop"]);
  await rename(box.bridgeHome, `${box.bridgeHome}.original`);
  await cp(`${box.bridgeHome}.original/person`, `${box.bridgeHome}/person`, { recursive: true });
  expect(await first.personOn("desktop")).not.toBe(id);
});
