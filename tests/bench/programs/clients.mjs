// Each takes (self, peer, onMessage) and resolves with `send`. The bare ones do the least that is as durable as ours:
// the broker stores the message, the sender is told so, and the receiver's acknowledgement removes it.
import { once } from "node:events";

async function ours(self, peer, onMessage) {
  const { connect } = await import("@bridge-harness/kit");
  const agent = await connect({ id: self, limits: { hops: 1e9 } });
  agent.listen(({ content }) => onMessage(content));
  return (text) => agent.send(peer, text);
}

async function embedded(self, peer, onMessage) {
  const { WebSocket } = await import("ws");
  const socket = new WebSocket(`ws+unix://${process.env.BARE_SOCKET}:/${self}`);
  await once(socket, "open");
  socket.on("message", (data) => {
    const { seq, text } = JSON.parse(data);
    if (text === undefined) return;
    onMessage(text);
    socket.send(JSON.stringify({ ack: seq }));
  });
  return (text) => socket.send(JSON.stringify({ to: peer, text }));
}

async function nats(self, peer, onMessage) {
  const [{ connect }, { jetstream, jetstreamManager }] = await Promise.all([
    import("@nats-io/transport-node"),
    import("@nats-io/jetstream"),
  ]);
  const connection = await connect({ servers: process.env.BRIDGE_URL });
  const [manager, client] = [await jetstreamManager(connection), jetstream(connection)];
  await manager.streams.add({ name: "bare", subjects: ["bare.*"], storage: "file", retention: "workqueue" });
  await manager.consumers.add("bare", { durable_name: self, filter_subject: `bare.${self}`, ack_policy: "explicit" });
  await (await client.consumers.get("bare", self)).consume({
    callback(message) {
      onMessage(message.string());
      message.ack();
    },
  });
  let count = 0;
  return (text) => client.publish(`bare.${peer}`, text, { msgID: `${self}${count++}` });
}

async function mqtt(self, peer, onMessage) {
  const client = await (await import("mqtt")).default.connectAsync(process.env.BRIDGE_URL, { protocolVersion: 5 });
  const stored = { qos: 1, retain: true };
  client.stream.setNoDelay(true);
  client.on("message", (topic, payload) => {
    onMessage(payload.toString());
    client.publish(topic, "", stored);
  });
  await client.subscribeAsync(`bare/${self}/+`, { qos: 1, nl: true });
  let count = 0;
  return (text) => client.publishAsync(`bare/${peer}/${count++}`, text, stored);
}

export const clients = { ours, embedded, nats, mqtt };
