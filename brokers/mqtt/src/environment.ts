import { readFileSync } from "node:fs";
import { BridgeError, type BrokerConnector, messageOf } from "@bridge-harness/core";
import { createMqttBroker } from "./broker.ts";

interface Environment {
  readonly url?: string | undefined;
  readonly token?: string | undefined;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** The broker that the `BRIDGE_*` variables describe. With no URL it is the one on this machine's default port. */
export function brokerFromEnvironment({ url, token, env }: Environment): BrokerConnector {
  const pem = (variable: string): string | undefined => {
    const path = env[variable];
    try {
      return path ? readFileSync(path, "utf8") : undefined;
    } catch (error) {
      // Someone who gave the key itself instead of its path must not find it in a log.
      const cause = path?.includes("-----") ? "it holds PEM text" : messageOf(error);
      throw new BridgeError("INVALID_INPUT", `${variable} cannot be read: ${cause}. Set it to the path of a PEM file.`);
    }
  };
  return createMqttBroker({
    url: url || "mqtt://127.0.0.1",
    user: env.BRIDGE_USER || undefined,
    password: env.BRIDGE_PASSWORD || token || undefined,
    tls: { ca: pem("BRIDGE_TLS_CA"), cert: pem("BRIDGE_TLS_CERT"), key: pem("BRIDGE_TLS_KEY") },
    prefix: env.BRIDGE_PREFIX || undefined,
  });
}
