import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import type { Sandbox } from "@bridge-harness/testing";
import { generate, type IPublishPacket, parser } from "mqtt-packet";

const mqtt5 = { protocolVersion: 5 };

/**
 * Makes Mosquitto behave like another server: `replay` gets each replayed message, and passes it on when and if it
 * likes. Packets are numbered as they leave, as that server would, unless `renumber` is off. Resolves with its URL.
 */
export async function alterReplays(
  sandbox: Sandbox,
  port: number,
  replay: (packet: IPublishPacket, send: () => void) => void,
  { renumber = true } = {},
): Promise<string> {
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: "127.0.0.1", port, noDelay: true });
    const serverIds = new Map<number | undefined, number | undefined>();
    const publish = (packet: IPublishPacket) => {
      const messageId = renumber && packet.qos > 0 ? serverIds.size + 1 : packet.messageId;
      if (packet.qos > 0) serverIds.set(messageId, packet.messageId);
      client.write(generate({ ...packet, messageId }, mqtt5));
    };
    const down = parser(mqtt5).on("packet", (packet) => {
      if (packet.cmd !== "publish") client.write(generate(packet, mqtt5));
      else if (packet.retain) replay(packet, () => publish(packet));
      else publish(packet);
    });
    const up = parser(mqtt5).on("packet", (packet) => {
      if (packet.cmd === "puback") packet.messageId = serverIds.get(packet.messageId);
      server.write(generate(packet, mqtt5));
    });
    for (const [from, to, packets] of [
      [client, server, up],
      [server, client, down],
    ] as const) {
      from.on("data", (chunk: Buffer) => packets.parse(chunk));
      from.on("error", () => to.destroy()).on("close", () => to.destroy());
      sandbox.defer(() => from.destroy());
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  sandbox.defer(() => proxy.close());
  return `mqtt://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
}
