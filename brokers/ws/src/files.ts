import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { hasCode } from "@bridge-harness/system";
import * as z from "zod/mini";
import { parse } from "./protocol.ts";

export interface BrokerFiles {
  readonly database: string;
  readonly lock: string;
  /** Holds `{pid, socket}`. The socket's own path may be too long to be under the home. */
  readonly address: string;
  readonly log: string;
  /** A folder for each share that is relayed. */
  readonly spaces: string;
}

export function brokerFiles(home: string): BrokerFiles {
  return {
    database: join(home, "broker.db"),
    lock: join(home, "broker.lock"),
    address: join(home, "broker.json"),
    log: join(home, "broker.log"),
    spaces: join(home, "relayed"),
  };
}

const address = z.object({ socket: z.string() });

/** Where the daemon last listened. It may have died since. */
export async function lastSocket(home: string): Promise<string | undefined> {
  try {
    return parse(address, await readFile(brokerFiles(home).address, "utf8"))?.socket;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

/** Whether connecting failed because no daemon is there, or it was just going. */
export function isAbsent(error: unknown): boolean {
  return ["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE"].some((code) => hasCode(error, code));
}
