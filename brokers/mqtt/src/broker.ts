import {
  BridgeError,
  type Broker,
  type BrokerConnector,
  type ConnectOptions,
  type Guarantees,
  type Limits,
} from "@bridge-harness/core";
import { within } from "@bridge-harness/system";
import { BidClaims } from "./claims.ts";
import { Clock } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { Copies } from "./copies.ts";
import { Feed } from "./feed.ts";
import { Heartbeat } from "./heartbeat.ts";
import { Link } from "./link.ts";
import { createLog } from "./log.ts";
import { LogWriter } from "./log-writer.ts";
import { Mailboxes } from "./mailboxes.ts";
import { Mirror } from "./mirror.ts";
import { Outbox } from "./outbox.ts";
import { Reader } from "./reader.ts";
import { createRecords } from "./records.ts";
import { Replays } from "./replays.ts";
import { StoredRetention } from "./retention.ts";
import { type MqttBrokerOptions, resolveServer, type Server } from "./server.ts";
import { Tallies } from "./tallies.ts";
import { topics } from "./topics.ts";
import { Trimmer } from "./trimmer.ts";

const guarantees: Guarantees = {
  survivesServerCrash: false,
  indexedHistory: false,
  exactMailboxLimit: false,
  offlineWithinSeconds: 10,
  caveats: [
    "A crash of the server loses what it had not yet saved, and a Mosquitto without persistence loses everything when it stops.",
    "It needs one server, not a cluster or a bridge, and is tested only with Mosquitto.",
    "Writers trim the history, so it can pass its size cap for up to an hour.",
  ],
};

/** A broker on an MQTT 5 server. Throws `INVALID_INPUT` at once for options that cannot work. */
export function createMqttBroker(options: MqttBrokerOptions): BrokerConnector {
  const server = resolveServer(options);
  return async (connectOptions) => {
    const clientId = clientIdOf(server, connectOptions.session);
    const link = new Link(server, { clientId, receiveMaximum: 0xffff, will: topics.alive(connectOptions.session) });
    const readerLink = new Link(server, { clientId: `${clientId}:reader`, receiveMaximum: 500 });
    void link.closed.then((cause) => readerLink.end(cause));
    void readerLink.closed.then((cause) => link.end(cause));
    link.onLoss = () => link.lose("it discarded messages that we were too slow to take");
    try {
      await Promise.all([link.connect(), readerLink.connect()]);
      requireFeatures(server, link, connectOptions.limits);
      return await assemble(server, link, readerLink, connectOptions);
    } catch (error) {
      link.lose("connecting failed");
      throw error;
    }
  };
}

/** The server ends an earlier connection with the same client id before it accepts another. */
function clientIdOf({ prefix }: Server, session: string): string {
  return `${prefix.replaceAll("/", ":")}:${session}`;
}

/** Has the server close a session's connection, and so drop whatever is still on its way over it. */
async function evict(server: Server, session: string): Promise<void> {
  const usurper = new Link(server, { clientId: clientIdOf(server, session), receiveMaximum: 1 });
  await usurper.connect().finally(() => usurper.lose("it has served its purpose"));
}

async function assemble(server: Server, link: Link, readerLink: Link, options: ConnectOptions): Promise<Broker> {
  const [replays, readerReplays] = [new Replays(link), new Replays(readerLink)];
  const [feed, reader, clock] = [new Feed(link), new Reader(readerLink, readerReplays), new Clock(link)];
  const retention = new StoredRetention(link, reader, clock, options.limits);
  // Nothing is stored before this, so a bridge in a newer format is left as it is.
  await Promise.all([link.startEchoes(), readerLink.startEchoes(), clock.follow(), retention.follow()]);
  await Promise.all([replays.probe(server), readerReplays.probe(server)]);
  const isFirst = !clock.started;
  if (isFirst) await Promise.all([retention.setIfAbsent(options.limits), clock.start()]);

  const copies = new Copies(link, feed, reader);
  const connection: Connection = { link, clock, feed, reader, copies, retention, limits: options.limits };
  const mirror = new Mirror(link, replays);
  const heartbeat = new Heartbeat(link, mirror, options.session);
  await heartbeat.start();
  const claims = new BidClaims(link, mirror, heartbeat, (session) => evict(server, session));
  const tallies = new Tallies(connection);
  const mailboxes = new Mailboxes(connection, tallies);
  const trimmer = new Trimmer(connection);
  const logWriter = new LogWriter(connection, trimmer);
  const outbox = new Outbox(connection, mailboxes, tallies, logWriter);
  return {
    description: `MQTT at ${server.address}, under ${server.prefix}/`,
    guarantees,
    mail: {
      copiesBodies: true,
      append: (entry, names) => outbox.append(entry, names),
      consume: (mailbox, signal) => mailboxes.consume(mailbox, signal),
      ack: (mailbox, ids) => mailboxes.ack(mailbox, ids),
      count: (names) => mailboxes.count(names),
    },
    log: createLog(connection),
    records: createRecords(connection),
    claims,
    retention: {
      get: () => retention.get(),
      async set(limits) {
        await retention.set(limits);
        trimmer.trimSoon();
      },
    },
    async time() {
      link.ended.throwIfAborted();
      // The first client set the shared clock from its own, so it has no second opinion to give.
      return clock.shared && !isFirst ? Math.round(clock.now() / 1_000) : undefined;
    },
    closed: link.closed,
    async close() {
      const tidied = Promise.allSettled([claims.releaseAll(), logWriter.seal(), heartbeat.stop()]);
      await within(1_000, tidied);
      const cause = link.end(new BridgeError("BROKER_UNREACHABLE", "this MQTT connection was closed. Connect again."));
      readerLink.end(cause);
    },
  };
}

function requireFeatures({ address }: Server, { offers }: Link, { messageBytes }: Limits): void {
  const lacking = Object.entries({
    "retained messages": offers.retainAvailable === false,
    "QoS 1": offers.maximumQoS === 0,
    "wildcard subscriptions": offers.wildcardSubscriptionAvailable === false,
    "subscription identifiers": offers.subscriptionIdentifiersAvailable === false,
    [`packets large enough for the messageBytes limit of ${messageBytes}`]:
      (offers.maximumPacketSize ?? Infinity) < messageBytes + 1_024,
  }).flatMap(([feature, missing]) => (missing ? [feature] : []));
  if (lacking.length > 0) {
    throw new BridgeError(
      "BROKER_REFUSED",
      `the MQTT server at ${address} does not allow ${lacking.join(" or ")}. Allow that in its configuration.`,
    );
  }
}
