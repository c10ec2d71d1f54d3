import { randomUUID } from "node:crypto";
import { createMqttBroker } from "@bridge-harness/broker-mqtt";
import { type Broker, defaultLimits } from "@bridge-harness/core/internal";
import { createSandbox } from "@bridge-harness/testing";
import mqtt from "mqtt";
import { onTestFinished } from "vitest";
import { startMosquitto } from "../brokers/servers.ts";

export const session = (limits = {}) => ({
  session: randomUUID().replaceAll("-", ""),
  limits: { ...defaultLimits, ...limits },
});
export const letter = (body: string) => ({ id: randomUUID(), body, tags: [], text: "", fresh: true });
export const numbered = (count: number, size = 0) => Array.from({ length: count }, (_, n) => String(n).padEnd(size));

export async function openSandbox() {
  const sandbox = await createSandbox();
  onTestFinished(() => sandbox.close());
  return sandbox;
}

export async function setUp(options = {}) {
  const sandbox = await openSandbox();
  const server = await startMosquitto(sandbox, options);
  const url = `mqtt://127.0.0.1:${server.port}`;
  return {
    sandbox,
    server,
    async connect({ limits = {}, create = createMqttBroker, ...options } = {}) {
      const broker: Broker = await create({ url, ...options })(session(limits));
      sandbox.defer(() => broker.close());
      return broker;
    },
    /** Another program on the same server, which sees every topic. */
    async stranger() {
      const client = await mqtt.connectAsync(url, { protocolVersion: 5, reconnectPeriod: 0 });
      sandbox.defer(() => client.end(true));
      const seen = new Map<string, string>();
      client.on("message", (topic, payload) => seen.set(topic, String(payload)));
      await client.subscribeAsync("bridge/#");
      return {
        seen,
        put: (topic: string, payload: string | Buffer, properties = {}) =>
          client.publishAsync(topic, payload, { qos: 1, retain: true, properties }),
      };
    },
  };
}

export async function read(broker: Broker, mailbox: string, count: number, bodies: string[] = []) {
  for await (const entries of broker.mail.consume(mailbox, new AbortController().signal)) {
    if (bodies.push(...entries.map(({ body }) => body)) >= count) break;
  }
  return bodies;
}
