import { createMqttBroker } from "@bridge-harness/broker-mqtt";
import { createSandbox } from "@bridge-harness/testing";
import { describeBroker } from "@bridge-harness/testing/broker";
import { startMosquitto } from "../brokers/servers.ts";

for (const recommended of [false, true]) {
  describeBroker(`MQTT on a ${recommended ? "recommended" : "default"} Mosquitto`, async () => {
    const sandbox = await createSandbox();
    const { port, kill, restart } = await startMosquitto(sandbox, { recommended });
    return {
      address: port,
      connector: (address) => createMqttBroker({ url: `mqtt://127.0.0.1:${address}` }),
      kill,
      restart,
      stop: () => sandbox.close(),
    };
  });
}
