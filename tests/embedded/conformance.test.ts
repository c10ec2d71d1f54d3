import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createWsBroker } from "@bridge-harness/broker-ws";
import { createSandbox, until } from "@bridge-harness/testing";
import { describeBroker } from "@bridge-harness/testing/broker";

const daemon = fileURLToPath(new URL("../../brokers/ws/dist/main.js", import.meta.url));

describeBroker("embedded", async () => {
  const box = await createSandbox();
  mkdirSync(box.bridgeHome, { recursive: true });
  // `broker start` would be the bridge's first client, and so set its retention.
  const restart = async () =>
    void (await box.spawn([process.execPath, daemon], { cwd: box.bridgeHome }).printed("true"));
  await restart();
  return {
    address: JSON.parse(readFileSync(join(box.bridgeHome, "broker.json"), "utf8")).socket,
    // A home of its own that points at the address, with no Node to start a daemon with.
    connector(socket) {
      const home = join(box.root, randomUUID());
      mkdirSync(home);
      writeFileSync(join(home, "broker.json"), JSON.stringify({ socket }));
      return createWsBroker({ home, node: join(home, "no-node") });
    },
    async kill() {
      process.kill(await box.brokerPid(), "SIGKILL");
      await until("the daemon to end", () => box.processes().length === 0);
    },
    restart,
    stop: () => box.close(),
  };
});
