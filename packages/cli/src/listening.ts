import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";

export interface ListenFlags {
  listen: string;
  tlsCert?: string;
  tlsKey?: string;
}

export interface Listener {
  readonly host: string;
  readonly port: number;
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
}

export function listenerOf({ listen, ...flags }: ListenFlags): Listener {
  const place = hostAndPort(listen);
  const paths = certificateOf(flags);
  return { ...place, tls: paths && { cert: readFileSync(paths.cert), key: readFileSync(paths.key) } };
}

export function hostAndPort(listen: string): Omit<Listener, "tls"> {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:\s]+)):(\d{1,5})$/.exec(listen.trim()) ?? [];
  const host = bracketed ?? plain;
  if (host && Number(port) <= 65_535) return { host, port: Number(port) };
  throw new BridgeError("INVALID_INPUT", `--listen is ${quote(listen)}, and must be HOST:PORT, such as 0.0.0.0:7878.`);
}

/** Whole paths. */
export function certificateOf({ tlsCert, tlsKey }: Partial<ListenFlags>): { cert: string; key: string } | undefined {
  if (!tlsCert !== !tlsKey) throw new BridgeError("INVALID_INPUT", "--tls-cert and --tls-key go together.");
  return tlsCert && tlsKey ? { cert: resolve(tlsCert), key: resolve(tlsKey) } : undefined;
}

/** The token in this file, which is made if there is none. */
export function lastingToken(path: string): string {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const saved = existsSync(path) && readFileSync(path, "utf8").trim();
  if (saved) return saved;
  const token = randomBytes(24).toString("hex");
  writeFileSync(path, `${token}\n`, { mode: 0o600 });
  return token;
}
