import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { connectLocal } from "@bridge-harness/system/sockets";
import * as z from "zod/mini";
import { isAbsent, lastSocket } from "../files.ts";
import { parse } from "../protocol.ts";

export interface DaemonStatus {
  readonly pid: number;
  readonly version: string;
  /** The version of the wire that it speaks. */
  readonly wire: number;
  readonly clients: number;
  readonly startedAt: number;
  readonly sync: boolean;
  readonly database: string;
  /** Where other machines reach it, if they can. */
  readonly url?: string;
}

const status: z.ZodMiniType<DaemonStatus> = z.object({
  pid: z.number(),
  version: z.string(),
  wire: z._default(z.number(), 1),
  clients: z.number(),
  startedAt: z.number(),
  sync: z.boolean(),
  database: z.string(),
  url: z.optional(z.string()),
});

/** Undefined if no daemon runs for this home. It starts none. */
export function daemonStatus(home: string): Promise<DaemonStatus | undefined> {
  return control(home, "GET", "/status");
}

/** Resolves, with its last status, once the daemon has let go of the database. Clients that remain start a new one. */
export function stopDaemon(home: string): Promise<DaemonStatus | undefined> {
  return control(home, "POST", "/stop");
}

/** Plain HTTP on the local socket, so that a daemon of any version can be asked and stopped. */
async function control(home: string, method: string, path: string): Promise<DaemonStatus | undefined> {
  const address = await lastSocket(home);
  if (!address) return undefined;
  try {
    const signal = AbortSignal.timeout(10_000);
    const socket = await connectLocal(address);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request({ createConnection: () => socket, method, path, signal }, resolve)
        .on("error", reject)
        .end();
    });
    return parse(status, await text(response));
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw new BridgeError("BROKER_UNREACHABLE", `the embedded broker does not answer: ${messageOf(error)}.`);
  }
}
