import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, open } from "node:fs/promises";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError, messageOf, type SavedRetention } from "@bridge-harness/core";
import { countdown, hasCode } from "@bridge-harness/system";
import { connectLocal } from "@bridge-harness/system/sockets";
import { brokerFiles, isAbsent, lastSocket } from "../files.ts";
import { failure, parse, wireVersion } from "../protocol.ts";
import type { Channel } from "./channel.ts";
import { dial } from "./dial.ts";

export interface LocalOptions {
  /** The folder for the socket and the database. */
  readonly home: string;
  /** The Node.js that runs the daemon. Default: this process's, or under Bun the one on `PATH`. */
  readonly node?: string;
  /** A daemon that this client starts syncs each commit to disk. Default: true. */
  readonly sync?: boolean;
  /** A daemon that this client starts exits after this long with no client. Default 30. */
  readonly idleMinutes?: number;
  /** What the home's settings spell out about history. It counts in a new home, and when it has been edited. */
  readonly savedRetention?: SavedRetention;
}

const where = "the embedded broker";
const startPatienceMs = 15_000;

/** Connects to the home's daemon, and starts one if there is none. */
export async function dialLocal(options: LocalOptions, daemonScript: string): Promise<Channel> {
  const remedy = `See ${brokerFiles(options.home).log}.`;
  const left = countdown(startPatienceMs);
  for (let nextStart = 0; left() > 0; ) {
    try {
      const channel = await dialSocket(options.home);
      if (channel) return channel;
      if (performance.now() < nextStart) await sleep(25);
      else {
        await startDaemon(options, daemonScript);
        // The winner of a race may be another's daemon that is still opening the database, or one that is exiting.
        nextStart = performance.now() + 1000;
      }
    } catch (error) {
      if (error instanceof BridgeError) throw error;
      throw new BridgeError("BROKER_UNREACHABLE", `cannot reach ${where}: ${messageOf(error)}. ${remedy}`);
    }
  }
  throw new BridgeError("BROKER_UNREACHABLE", `${where} did not start within ${startPatienceMs / 1000} s. ${remedy}`);
}

async function dialSocket(home: string): Promise<Channel | undefined> {
  const address = await lastSocket(home);
  try {
    if (!address) return undefined;
    const socket = await connectLocal(address);
    return await dial("ws://localhost", where, { createConnection: () => socket });
  } catch (error) {
    if (hasCode(error, "UNSUPPORTED_VERSION")) await stopOlderDaemon(home, error);
    else if (!isAbsent(error)) throw error;
    return undefined;
  }
}

/** An older daemon makes way once nothing uses it. A newer one never does. */
async function stopOlderDaemon(home: string, refusal: unknown): Promise<void> {
  const { daemonStatus, stopDaemon } = await import("./control.ts");
  const status = await daemonStatus(home);
  // Another client has stopped or replaced it.
  if (!status || status.wire === wireVersion) return;
  if (status.wire > wireVersion) throw refusal;
  if (status.clients > 0 || status.url) {
    const cause = `${where} is that of an older bridge-harness, and is still in use`;
    throw new BridgeError("UNSUPPORTED_VERSION", `${cause}. Run \`bridge-harness upgrade\`.`);
  }
  await stopDaemon(home);
}

/** Resolves when the daemon listens or has lost the race. */
async function startDaemon({ home, node, sync, idleMinutes }: LocalOptions, script: string): Promise<void> {
  await mkdir(home, { recursive: true, mode: 0o700 });
  const log = await open(brokerFiles(home).log, "a", 0o600);
  try {
    const program = node ?? (process.versions.bun ? "node" : process.execPath);
    const flags = [...(sync === false ? ["--no-sync"] : []), ...(idleMinutes ? [`--idle-minutes=${idleMinutes}`] : [])];
    // It outlives its starter, so it gets none of that one's secrets.
    const env = { BRIDGE_HOME: home, PATH: process.env.PATH };
    const child = spawn(program, [script, ...flags], {
      cwd: home,
      env,
      detached: true,
      windowsHide: true,
      stdio: ["ignore", "pipe", log.fd],
    });
    await once(child, "spawn");
    child.unref();
    const report = child.stdout ? await firstLine(child.stdout) : "";
    const refusal = parse(failure, report);
    if (refusal) throw new BridgeError(refusal.code, refusal.detail);
    if (report === "") throw new Error("it died while starting");
  } finally {
    await log.close();
  }
}

/** The end of the output cannot be waited for: on Windows it stays open for as long as the daemon runs. */
async function firstLine(output: Readable): Promise<string> {
  let line = "";
  for await (const text of output.setEncoding("utf8")) {
    line += text;
    if (line.endsWith("\n")) break;
  }
  return line;
}
