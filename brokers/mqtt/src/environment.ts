import type { BrokerConnector } from "@bridge-harness/core";
import { createMqttBroker } from "./broker.ts";
import { refuseIfOpen } from "./open-server.ts";

interface Selection {
  readonly url?: string;
  readonly token?: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** The broker that the `BRIDGE_*` variables describe. With no URL it is the one on this machine's default port, if that has a password. */
export function brokerFromEnvironment({ url, token, env }: Selection): BrokerConnector {
  const options = {
    url: url || "mqtt://127.0.0.1",
    user: env.BRIDGE_USER,
    password: env.BRIDGE_PASSWORD || token,
    tls: { ca: env.BRIDGE_TLS_CA, cert: env.BRIDGE_TLS_CERT, key: env.BRIDGE_TLS_KEY },
    prefix: env.BRIDGE_PREFIX,
  };
  const connector = createMqttBroker(options);
  if (url) return connector;
  return async (connectOptions) => {
    await refuseIfOpen(options);
    return connector(connectOptions);
  };
}

/** The variables that `brokerFromEnvironment` reads, for whatever must pass them on or save them. */
export const brokerVariables: Readonly<Record<string, "text" | "secret" | "file">> = {
  BRIDGE_USER: "text",
  BRIDGE_PASSWORD: "secret",
  BRIDGE_PREFIX: "text",
  BRIDGE_TLS_CA: "file",
  BRIDGE_TLS_CERT: "file",
  BRIDGE_TLS_KEY: "file",
};
