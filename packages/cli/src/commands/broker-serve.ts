import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { serve } from "@bridge-harness/broker-ws/server";
import { BridgeError, quote } from "@bridge-harness/core";
import { chooseBroker } from "@bridge-harness/kit";
import { interruption } from "../input.ts";
import { print, warn } from "../output.ts";

export interface ServeFlags {
  listen: string;
  tlsCert?: string;
  tlsKey?: string;
}

export async function serveBroker({ listen, tlsCert, tlsKey }: ServeFlags): Promise<void> {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:\s]+)):(\d{1,5})$/.exec(listen.trim()) ?? [];
  const host = bracketed ?? plain;
  if (!host || Number(port) > 65_535) {
    throw new BridgeError(
      "INVALID_INPUT",
      `--listen is ${quote(listen)}, and must be HOST:PORT, such as 0.0.0.0:7878.`,
    );
  }
  if (!tlsCert !== !tlsKey) throw new BridgeError("INVALID_INPUT", "--tls-cert and --tls-key go together.");
  const tls = tlsCert && tlsKey ? { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) } : undefined;
  const { home, env, savedRetention } = chooseBroker(process.env);
  const given = process.env.BRIDGE_TOKEN?.trim();
  const tokenFile = join(home, "broker.token");
  const token = given || lastingToken(home, tokenFile);
  const daemon = await serve({
    home,
    savedRetention,
    sync: env.BRIDGE_SYNC === "true",
    network: { host, port: Number(port), token, tls },
  });
  interruption().addEventListener("abort", daemon.stop);

  if (!tls && !/^(?:localhost|127\.|::1$)/.test(host)) {
    warn("Without --tls-cert and --tls-key, the token and every message cross the network in the clear.");
  }
  await print(
    [
      `Serving on ${daemon.url}. Agents on this machine need no change. On each other machine, set:`,
      "",
      `  export BRIDGE_URL=${daemon.url?.replace(/0\.0\.0\.0|\[::\]/, hostname())}`,
      given ? "  export BRIDGE_TOKEN=...  # the same as here" : `  export BRIDGE_TOKEN=${token}`,
      ...(tls ? ["  export BRIDGE_TLS_CA=...  # a copy of the certificate, unless a public authority signed it"] : []),
    ].join("\n"),
  );
  await daemon.stopped;
}

function lastingToken(home: string, path: string): string {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const saved = existsSync(path) && readFileSync(path, "utf8").trim();
  if (saved) return saved;
  const token = randomBytes(24).toString("hex");
  writeFileSync(path, `${token}\n`, { mode: 0o600 });
  return token;
}
