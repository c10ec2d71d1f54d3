import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, deliverThrough, newAccount } from "./account.ts";
import { setUpAndRemoveNode } from "./removed-node.ts";

test("once the Node that ran setup is gone, a host with no Node on its PATH gets nvm's next that is new enough", async () => {
  const box = await newAccount();
  await setUpAndRemoveNode(box, "cursor");
  const [old, next] = ["v16.0.0", "v24.0.0"].map((version) => join(box.home, ".nvm/versions/node", version, "bin"));
  for (const folder of [old, next]) mkdirSync(folder, { recursive: true });
  const pretend = await box.write("old.cjs", 'Object.defineProperty(process.versions, "node", { value: "16.0.0" });');
  writeFileSync(join(old, "node"), `#!/bin/sh\nOLD=1 exec '${process.execPath}' -r '${pretend}' "$@"`, { mode: 0o755 });
  symlinkSync(process.execPath, join(next, "node"));

  const server = JSON.parse(readFileSync(join(box.home, ".cursor/mcp.json"), "utf8")).mcpServers.bridge;
  const env = { PATH: join(box.root, "nowhere") };
  expect((await box.run([server.command, "-p", "process.env.OLD ?? process.argv0"], { env })).stdout.trim()).toBe(
    join(next, "node"),
  );
  await deliverThrough(box, { ...server, env: { ...server.env, ...env } }, cli);
});
