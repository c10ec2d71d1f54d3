import { within } from "@bridge-harness/system";
import { AckPolicy, DeliverPolicy } from "@nats-io/jetstream";
import { createInbox, type Msg, nanos } from "@nats-io/transport-node";
import type { Connection } from "./connection.ts";
import type { Stream } from "./streams.ts";

const heartbeatMs = 3000;
/** A cluster may place a consumer on a server that has just died, and never answer. Asking again picks anew. */
const placementPatienceMs = [400, 400, 400, 800, 800, 800];

export interface Receiver {
  message(message: Msg, sequence: number): void;
  /** The server sends only so much more until `resume` is called. */
  pause(resume: () => void): void;
}

/**
 * Has a stream's messages pushed in order, by a consumer that the server discards when the result is called or the
 * connection ends. The client's own ordered consumer would repair a gap silently and late; here it ends the connection.
 */
export async function openFeed(
  connection: Connection,
  stream: Stream,
  filter: string,
  from: number | "now",
  receiver: Receiver,
  attempt = 0,
): Promise<() => void> {
  const inbox = createInbox();
  let delivered = 0;
  let silentBeats = 0;
  const subscription = connection.subscribe(inbox, (message) => {
    silentBeats = 0;
    if (message.headers?.code) {
      if (message.reply) receiver.pause(() => connection.cause || message.respond());
      else if (Number(message.headers.get("Nats-Last-Consumer")) > delivered) connection.end("a delivery was lost");
      return;
    }
    // $JS.ACK[.domain.account].stream.consumer.attempts.sequence.delivery...
    const parts = message.reply?.split(".") ?? [];
    const at = parts.length > 9 ? 7 : 5;
    if (parts[1] !== "ACK" || connection.cause) return;
    if (Number(parts[at + 1]) === ++delivered) receiver.message(message, Number(parts[at]));
    else connection.end("a delivery was lost");
  });
  const created = connection.manager.consumers.add(stream.name, {
    deliver_subject: inbox,
    filter_subject: filter,
    ...(from === "now"
      ? { deliver_policy: DeliverPolicy.New }
      : { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: from }),
    ack_policy: AckPolicy.None,
    flow_control: true,
    idle_heartbeat: nanos(heartbeatMs),
    inactive_threshold: nanos(5000),
    mem_storage: true,
    num_replicas: 1,
  });
  const patienceMs = connection.severalServers ? placementPatienceMs[attempt] : undefined;
  const answered = !patienceMs || (await within(patienceMs, created));
  if (!answered && delivered === 0) {
    subscription.unsubscribe();
    return openFeed(connection, stream, filter, from, receiver, attempt + 1);
  }
  await created;
  const stopWatching = connection.every(heartbeatMs, () => {
    if (++silentBeats > 2) connection.end(`the server that feeds ${stream.name} went silent`);
  });
  return () => {
    stopWatching();
    if (!connection.cause) subscription.unsubscribe();
  };
}

/** Resolves once every later message will reach `message`, for as long as the connection lasts. */
export function follow(
  connection: Connection,
  stream: Stream,
  filter: string,
  message: Receiver["message"],
): Promise<void> {
  return connection.call(async () => {
    await openFeed(connection, stream, filter, "now", { message, pause: (resume) => resume() });
  });
}
