import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createWsBroker } from "@bridge-harness/broker-ws";
import { createSandbox, until } from "@bridge-harness/testing";
import { describeBroker } from "@bridge-harness/testing/broker";

const daemon = join(dirname(createRequire(import.meta.url).resolve("@bridge-harness/broker-ws")), "main.js");

describeBroker("embedded", async () => {
  const box = await createSandbox();
  mkdirSync(box.bridgeHome, { recursive: true });
  // `broker start` would be the bridge's first client, and so set its retention.
  const restart = async () =>
    void (await box.spawn([process.execPath, daemon], { cwd: box.bridgeHome }).printed("true"));
  await restart();
  // On Windows, secrets follow the name of the pipe, and all are new after a restart.
  const recorded = () => JSON.parse(readFileSync(join(box.bridgeHome, "broker.json"), "utf8")).socket.split("#");
  return {
    get address() {
      return recorded()[0];
    },
    // A home of its own that points at the address, with no Node to start a daemon with.
    connector(address) {
      const socket = recorded().with(0, address).join("#");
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
