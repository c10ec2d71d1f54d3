import { createNatsBroker } from "@bridge-harness/broker-nats";
import { createSandbox } from "@bridge-harness/testing";
import { describeBroker } from "@bridge-harness/testing/broker";
import { startNats } from "./servers.ts";

describeBroker("NATS", async () => {
  const sandbox = await createSandbox();
  const { port, kill, restart } = await startNats(sandbox);
  const connector = (address) => createNatsBroker({ url: `nats://127.0.0.1:${address}` });
  return { address: port, connector, kill, restart, stop: sandbox.close };
});
