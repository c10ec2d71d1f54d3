import { isIPv4 } from "node:net";
import type { BridgeError } from "@bridge-harness/core";
import { type BrokerEnvironment, refusal } from "./broker-packages.ts";

const secrets = ["BRIDGE_TOKEN", "BRIDGE_PASSWORD", "BRIDGE_NATS_CREDS"];

const encrypted = new Map(
  Object.entries({ "ws:": "wss://", "nats:": "tls://", "mqtt:": "mqtts://", "mqtt+ws:": "mqtt+wss://" }),
);

/** `env` has the settings filled in. */
export function isNetworkPrivate(env: NodeJS.ProcessEnv): boolean {
  return env.BRIDGE_PRIVATE_NETWORK === "true";
}

/** Throws if a secret that goes unencrypted to or from `host` could be read on the way. `env` has the settings filled in. */
export function refuseInTheClear(env: NodeJS.ProcessEnv, host: string, remedy: string): void {
  if (!isLoopback(host) && !isNetworkPrivate(env)) throw inTheClear(host, remedy);
}

/** The same for each server in a broker's address. A malformed one is left for the broker to explain. */
export function refuseBrokerInTheClear({ url = "", env }: BrokerEnvironment): void {
  const servers = serversIn(url);
  const hasSecret = secrets.some((name) => env[name]) || servers.some(({ username, password }) => username || password);
  // NATS then insists on TLS with every server.
  const needsTls = env.BRIDGE_TLS_CA || env.BRIDGE_TLS_CERT || servers.some(({ protocol }) => protocol === "tls:");
  for (const { protocol, hostname } of hasSecret ? servers : []) {
    const scheme = encrypted.get(protocol);
    if (scheme && !(protocol === "nats:" && needsTls)) refuseInTheClear(env, hostname, `Use ${scheme}`);
  }
}

/** A NATS address lists the servers of a cluster, and may leave the scheme off all but the first. */
export function serversIn(url: string): URL[] {
  const each = /^(nats|tls):/i.test(url) ? url.split(/[,\s]+/) : [url];
  return each.filter(Boolean).flatMap((text) => URL.parse(text.includes("://") ? text : `nats://${text}`) ?? []);
}

export function isLoopback(host: string): boolean {
  return /^(localhost|::1|\[::1\])$/i.test(host) || (isIPv4(host) && host.startsWith("127."));
}

function inTheClear(host: string, remedy: string): BridgeError {
  const setting = "set BRIDGE_PRIVATE_NETWORK=true, or broker.privateNetwork in the settings";
  return refusal(
    `with ${host}, the token or password would cross the network in the clear. ${remedy}. If nobody else can listen on that network, ${setting}.`,
  );
}
