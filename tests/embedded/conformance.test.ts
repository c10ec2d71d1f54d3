import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createWsBroker } from "@bridge-harness/broker-ws";
import { createSandbox, until } from "@bridge-harness/testing";
import { describeBroker } from "@bridge-harness/testing/broker";
import { cli } from "../core/world.ts";

describeBroker("embedded", async () => {
  const box = await createSandbox();
  const restart = async () => void (await box.run([...cli, "broker", "start"]));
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
