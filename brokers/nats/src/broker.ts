import {
  BridgeError,
  type Broker,
  type BrokerConnector,
  type ConnectOptions,
  type Guarantees,
} from "@bridge-harness/core";
import { nuid } from "@nats-io/transport-node";
import { NatsClaims, trustLeaseMs } from "./claims.ts";
import { createClock } from "./clock.ts";
import { Connection } from "./connection.ts";
import { dial } from "./dial.ts";
import { createLog } from "./log.ts";
import type { NatsBrokerOptions } from "./options.ts";
import { Reader } from "./reader.ts";
import { createRecords } from "./records.ts";
import { createRetention } from "./retention.ts";
import { Sender } from "./sender.ts";
import { leaseMs, openStreams } from "./streams.ts";

/** A broker on NATS JetStream, server 2.9 or later. It creates its own streams. */
export function createNatsBroker(options: NatsBrokerOptions): BrokerConnector {
  return async (connectOptions) => {
    const { replicas } = options;
    const prefix = options.prefix?.trim() || "bridge";
    if (!/^[\w-]{1,64}$/.test(prefix)) {
      throw new BridgeError("BROKER_REFUSED", "on NATS, BRIDGE_PREFIX takes up to 64 letters, digits, - and _.");
    }
    if (replicas !== undefined && ![1, 2, 3, 4, 5].includes(replicas)) {
      throw new BridgeError("BROKER_REFUSED", "BRIDGE_NATS_REPLICAS must be a whole number from 1 to 5.");
    }
    const domain = options.domain?.trim() || undefined;
    if (domain && /[\s.*>]/.test(domain)) {
      throw new BridgeError("BROKER_REFUSED", "BRIDGE_NATS_DOMAIN takes one name, with no space, dot, * or >.");
    }
    const connection = await Connection.over(await dial(options), domain);
    try {
      return await connection.call(() => open(connection, prefix, replicas, connectOptions));
    } catch (error) {
      // A subscription that is denied ends the connection, and would be denied on the next one too.
      throw connection.refusal(connection.end(error).cause) ?? error;
    }
  };
}

async function open(
  connection: Connection,
  prefix: string,
  replicas: number | undefined,
  { session, limits }: ConnectOptions,
): Promise<Broker> {
  replaceEarlier(connection, `${prefix}.session.${session}`);
  const { streams, copies } = await openStreams(connection, prefix, replicas, limits);
  const sender = new Sender(connection, streams, limits.unreadMessages);
  const time = createClock(connection, streams.claims);
  const records = createRecords(connection, streams.records, time);
  const reader = new Reader(connection, streams.mail, records);
  return {
    description: `NATS ${connection.nats.info?.version} at ${connection.where}, prefix ${prefix}`,
    guarantees: guaranteesOf(Boolean(connection.nats.info?.cluster), copies),
    mail: {
      copiesBodies: true,
      append: (entry, mailboxes) => sender.append(entry, mailboxes),
      count: (mailboxes) => connection.call(() => sender.count(mailboxes)),
      consume: (mailbox, signal) => reader.consume(mailbox, signal),
      ack: (mailbox, ids) => reader.ack(mailbox, ids),
    },
    log: createLog(connection, streams.log),
    records,
    claims: new NatsClaims(connection, streams.claims, prefix, session),
    retention: createRetention(connection, streams.log.name),
    time,
    closed: connection.closed,
    close: async () => void connection.end("this client closed the connection"),
  };
}

/** Ends the session's earlier connection, if that still listens. */
function replaceEarlier(connection: Connection, subject: string): void {
  const own = nuid.next();
  connection.subscribe(subject, (message) => {
    if (message.string() !== own) connection.end("a newer connection has replaced this one");
  });
  connection.nats.publish(subject, own);
}

function guaranteesOf(clustered: boolean, copies: number): Guarantees {
  const caveats = ["JetStream confirms before it syncs to disk, so a power cut can lose the last messages."];
  if (clustered && copies < 3) {
    caveats.push("With fewer than 3 replicas, one server's failure stops the bridge; set BRIDGE_NATS_REPLICAS=3.");
  }
  return {
    survivesServerCrash: true,
    indexedHistory: false,
    exactMailboxLimit: false,
    offlineWithinSeconds: (leaseMs + trustLeaseMs) / 1000,
    caveats,
  };
}
