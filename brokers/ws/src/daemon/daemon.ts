import { mkdirSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError, defaultLimits, type Limits, messageOf, type SavedRetention } from "@bridge-harness/core/internal";
import { countdown } from "@bridge-harness/system";
import manifest from "../../package.json" with { type: "json" };
import { type DaemonStatus, daemonStatus, stopDaemon } from "../client/control.ts";
import { brokerFiles } from "../files.ts";
import { beatMs, wireVersion } from "../protocol.ts";
import { Store } from "../store/store.ts";
import { Connection } from "./connection.ts";
import { Hub } from "./hub.ts";
import { LocalSocket } from "./local-socket.ts";
import { tryLock } from "./lock.ts";
import { listenOnNetwork, type NetworkOptions } from "./network.ts";
import { Spaces } from "./spaces.ts";

export interface DaemonOptions {
  readonly home: string;
  /** Syncs each commit to disk. Default: true. */
  readonly sync?: boolean;
  /** Stops after this long with no client. Default: never. */
  readonly idleMinutes?: number;
  /** Its `historyDays` and `historyBytes` become the bridge's retention. */
  readonly limits?: Partial<Limits>;
  /** What the home's settings spell out about history. It counts in a new home, and when it has been edited. */
  readonly savedRetention?: SavedRetention;
  /** Also serves other machines. */
  readonly network?: NetworkOptions;
}

export interface Daemon {
  /** Where other machines reach it, if they can. */
  readonly url?: string;
  readonly stopped: Promise<void>;
  stop(): void;
}

/** Runs the broker in this process, in place of the home's detached daemon. That one's clients move over. */
export async function serve(options: DaemonOptions): Promise<Daemon> {
  for (const left = countdown(15_000); left() > 0; await sleep(5)) {
    const daemon = await startDaemon(options);
    if (daemon) return daemon;
    const other = await daemonStatus(options.home);
    if (other?.url) {
      throw new BridgeError(
        "CANNOT_LISTEN",
        `process ${other.pid} already serves this home at ${other.url}. Stop it first.`,
      );
    }
    await stopDaemon(options.home);
  }
  throw new BridgeError(
    "CANNOT_LISTEN",
    `another process holds ${brokerFiles(options.home).lock} and does not answer.`,
  );
}

/** Undefined if another daemon has this home. */
export async function startDaemon(options: DaemonOptions): Promise<Daemon | undefined> {
  const { home, sync = true, idleMinutes = Infinity } = options;
  const files = brokerFiles(home);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const lock = tryLock(files.lock);
  if (!lock) return undefined;

  const undo: (() => void)[] = [lock.unlock];
  const stopped = new Promise<void>((resolve) => undo.unshift(resolve));
  const stop = (): void => {
    for (const step of undo.splice(0).reverse()) step();
  };
  try {
    const hub = new Hub();
    const store = new Store(files.database, sync, (entry) => hub.logged(entry));
    undo.push(() => {
      for (const client of hub.clients) client.end("it is stopping");
      store.close();
    });
    const { limits, savedRetention } = options;
    if (limits || savedRetention) store.retention.consider({ own: defaultLimits, saved: savedRetention });
    if (limits) store.retention.set({ ...store.retention.get(), ...limits });

    const spaces = options.network && new Spaces(files.spaces, store, hub, sync);
    undo.push(() => spaces?.end("it is stopping"));
    const network =
      spaces &&
      options.network &&
      (await listenOnNetwork(options.network, (socket, raw) => new Connection(socket, raw, store, hub, false), spaces));
    if (network) undo.push(network.close);

    const about = {
      pid: process.pid,
      version: manifest.version,
      wire: wireVersion,
      startedAt: Date.now(),
      sync,
      database: files.database,
    };
    const control = ({ method, url }: IncomingMessage, response: ServerResponse): void => {
      const status: DaemonStatus = { ...about, clients: hub.clients.length, url: network?.url };
      if (method === "POST" && url === "/stop") stop();
      response.writeHead(200, { connection: "close" }).end(JSON.stringify(status));
    };
    let usedAt = performance.now();
    const local = new LocalSocket(home, control, (socket, raw) => {
      usedAt = performance.now();
      new Connection(socket, raw, store, hub, true);
    });
    undo.push(() => local.close());
    await local.listen();

    const beat = setInterval(() => {
      const { clients } = hub;
      for (const client of clients) client.beat();
      spaces?.beat();
      if (clients.length > 0) usedAt = performance.now();
      if (!lock.isIntact() || performance.now() - usedAt > idleMinutes * 60_000) stop();
      else if (!local.isReachable) local.listen().catch((error: unknown) => console.error(messageOf(error)));
    }, beatMs);
    undo.push(() => clearInterval(beat));
    return { url: network?.url, stopped, stop };
  } catch (error) {
    stop();
    throw error;
  }
}
