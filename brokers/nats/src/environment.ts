import type { BrokerConnector } from "@bridge-harness/core";
import { createNatsBroker } from "./broker.ts";

interface Selection {
  readonly url?: string;
  readonly token?: string;
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** What `BRIDGE_URL` and `BRIDGE_BROKER` select. */
export function brokerFromEnvironment({ url, token, home, env }: Selection): BrokerConnector {
  const replicas = env.BRIDGE_NATS_REPLICAS?.trim();
  return createNatsBroker({
    url,
    token,
    user: env.BRIDGE_USER,
    password: env.BRIDGE_PASSWORD,
    credentialsFile: env.BRIDGE_NATS_CREDS,
    tls: { ca: env.BRIDGE_TLS_CA, cert: env.BRIDGE_TLS_CERT, key: env.BRIDGE_TLS_KEY },
    prefix: env.BRIDGE_PREFIX,
    domain: env.BRIDGE_NATS_DOMAIN,
    replicas: replicas ? Number(replicas) : undefined,
    local: { home, env },
  });
}

/** The variables that `brokerFromEnvironment` reads, for whatever must pass them on or save them. */
export const brokerVariables: Readonly<Record<string, "text" | "secret" | "file">> = {
  BRIDGE_USER: "text",
  BRIDGE_PASSWORD: "secret",
  BRIDGE_PREFIX: "text",
  BRIDGE_TLS_CA: "file",
  BRIDGE_TLS_CERT: "file",
  BRIDGE_TLS_KEY: "file",
  BRIDGE_NATS_CREDS: "file",
  BRIDGE_NATS_REPLICAS: "text",
  BRIDGE_NATS_DOMAIN: "text",
};
