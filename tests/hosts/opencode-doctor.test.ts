import { hosts } from "@bridge-harness/testing";
import { openBench } from "@bridge-harness/testing/adapter";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "./chain.ts";
import { subject } from "./opencode-subject.ts";

test.for(["opencode", "opencode2"])("doctor asks %s itself, and fails once it refuses the plugin", async (name) => {
  const bench = await openBench({ ...subject, host: hosts[name] });
  onTestFinished(() => bench.close());
  const { box } = bench;
  expect(await box.run([...cli, "doctor"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("OpenCode loads the plugin"),
  });
  expect((await bench.peer.agents()).map(({ name }) => name)).toEqual(["tester"]);

  await box.write(".config/opencode/plugins/bridge-harness.js", "export default {};\n");
  if (name === "opencode2") await box.run(["opencode", "service", "stop"]);
  expect(await box.run([...cli, "doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("OpenCode does not load the plugin"),
  });
});
