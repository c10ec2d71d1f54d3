import { readFile } from "node:fs/promises";
import { unescape as unescapeUrl } from "node:querystring";
import { BridgeError, messageOf } from "@bridge-harness/core";
import type { Channel } from "./channel.ts";
import { dial } from "./dial.ts";

export interface RemoteOptions {
  /** `ws://` or `wss://`. */
  readonly url: string;
  readonly token?: string;
  /** The path of a PEM file with the certificates to trust. */
  readonly caFile?: string;
}

/** The address with no secret in it. */
export function remoteAddress(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^wss?:$/.test(parsed.protocol)) {
    throw new BridgeError("BROKER_REFUSED", "the broker's URL must be one address, such as wss://HOST:PORT.");
  }
  return `${parsed.protocol}//${parsed.host}${parsed.pathname.replace(/\/$/, "")}`;
}

export async function dialRemote({ url, token, caFile }: RemoteOptions): Promise<Channel> {
  const address = remoteAddress(url);
  const where = `the broker at ${address}`;
  const { username, password } = new URL(url);
  const secret = token ?? unescapeUrl(password || username);
  if (caFile?.includes("-----BEGIN")) {
    throw new BridgeError("BROKER_REFUSED", "BRIDGE_TLS_CA takes the path of a file, not its contents.");
  }
  const ca = await (caFile && readFile(caFile).catch(unreadable));
  try {
    const headers = secret ? { authorization: `Bearer ${encodeURIComponent(secret)}` } : undefined;
    return await dial(address, where, { headers, ca });
  } catch (error) {
    if (error instanceof BridgeError) throw error;
    const code = error instanceof Error && "code" in error ? String(error.code) : "";
    if (/CERT|SIGNATURE/.test(code)) {
      const remedy = "Set BRIDGE_TLS_CA to its certificate, or to that of its authority.";
      throw new BridgeError("BROKER_REFUSED", `${where} has an untrusted certificate: ${messageOf(error)}. ${remedy}`);
    }
    if (code === "EPROTO" || code.startsWith("ERR_SSL")) {
      throw new BridgeError("BROKER_REFUSED", `${where} does not speak TLS. Check the port, and ws:// against wss://.`);
    }
    const remedy = "Check that `bridge-harness broker serve` runs there, and ws:// against wss://.";
    throw new BridgeError("BROKER_UNREACHABLE", `cannot reach ${where}: ${messageOf(error) || code}. ${remedy}`);
  }
}

function unreadable(error: unknown): never {
  throw new BridgeError("BROKER_REFUSED", `cannot read BRIDGE_TLS_CA: ${messageOf(error)}`);
}
