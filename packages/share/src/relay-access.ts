import { existsSync, readFileSync } from "node:fs";
import { unescape as unescapeUrl } from "node:querystring";
import { createWsBroker, daemonStatus, setPass } from "@bridge-harness/broker-ws/internal";
import { bridgeHome, chooseBroker, selectOtherBroker } from "@bridge-harness/connect/internal";
import {
  BridgeError,
  type Broker,
  type BrokerConnector,
  defaultLimits,
  type Limits,
} from "@bridge-harness/core/internal";
import { Link } from "@bridge-harness/core/stand-in";
import { hasCode } from "@bridge-harness/system";
import { anotherLogin, holdsOwnSecret, isOwnLogin, secretsOf, withoutLogin } from "./own-secrets.ts";
import type { Share } from "./state.ts";
import type { Store } from "./store.ts";
import type { RelayAccess } from "./wire/code.ts";

type Place = Pick<Share, "id" | "privateNetwork">;

const texts = {
  token: "BRIDGE_TOKEN",
  user: "BRIDGE_USER",
  password: "BRIDGE_PASSWORD",
  prefix: "BRIDGE_PREFIX",
  domain: "BRIDGE_NATS_DOMAIN",
} as const;
const files = {
  ca: "BRIDGE_TLS_CA",
  cert: "BRIDGE_TLS_CERT",
  key: "BRIDGE_TLS_KEY",
  creds: "BRIDGE_NATS_CREDS",
} as const;

const entriesOf = <K extends string>(table: Record<K, string>): [K, string][] => Object.entries(table) as [K, string][];

/** Nobody reads a relay's log, so a new one keeps little. */
export const relayLimits: Limits = { ...defaultLimits, historyDays: 1, historyBytes: 64 * 1024 ** 2 };

/** The address, with no secret in it. */
export const addressOf = ({ url }: RelayAccess): string => url.replace(/\/\/[^/,]*@/g, "//");

/** Where `share create --via` leads. On `broker serve`, `host` is how members are given tokens. */
export async function findRelay(env: NodeJS.ProcessEnv, via: string): Promise<Pick<Share, "relay" | "host">> {
  const url = via.trim();
  if (!/^(wss?|nats|tls|mqtts?|mqtt\+wss?):\/\/\S/i.test(url)) {
    throw new BridgeError(
      "INVALID_INPUT",
      "--via must be a broker's address: ws://, nats://, mqtt:// or their TLS forms.",
    );
  }
  const own = chooseBroker(env);
  const isOwn = own.url === url;
  const ofOwnServer = isOwn ? withoutLogin(own.env) : { BRIDGE_TLS_CA: env.BRIDGE_TLS_CA };
  const given = isOwnLogin(env, url) ? ofOwnServer : { ...ofOwnServer, ...env };
  if (!/^ws/i.test(url)) {
    const found = accessIn(given, url);
    const prefix = isOwn ? `${found.prefix ?? "bridge"}-share` : (found.prefix ?? "bridge-share");
    return { relay: { ...found, prefix } };
  }
  // On `broker serve` the main token stays here, and only gives out others.
  const found = accessIn(isOwn ? own.env : given, url);
  if (!URL.canParse(url)) throw new BridgeError("INVALID_INPUT", "--via must be one address, such as wss://HOST:PORT.");
  const { username, password, port } = new URL(url);
  const relay = { url: addressOf(found), ca: found.ca };
  const token = unescapeUrl(password || username) || found.token;
  if (token) return { relay, host: { ...relay, token } };
  const served = (await daemonStatus(bridgeHome(env)))?.url;
  if (served && new URL(served).port === port) return { relay, host: "local" };
  const remedy =
    "Give its main token in BRIDGE_TOKEN or as ws://TOKEN@HOST:PORT, or run the command in the home that serves it";
  throw new BridgeError(
    "BROKER_REFUSED",
    `creating a share on ${relay.url} takes the right to give out tokens. ${remedy}.`,
  );
}

function accessIn(env: NodeJS.ProcessEnv, url: string): RelayAccess {
  const found: RelayAccess = { url };
  for (const [name, variable] of entriesOf(texts)) Object.assign(found, { [name]: env[variable]?.trim() || undefined });
  for (const [name, variable] of entriesOf(files)) {
    const path = env[variable]?.trim();
    if (path) Object.assign(found, { [name]: readFileSync(path, "utf8") });
  }
  return found;
}

/** What a NATS or MQTT relay needs of the access that `share create` found. All of the result goes into every code. */
export async function leastAccess(store: Store, share: Share): Promise<RelayAccess> {
  const { url, prefix, domain, ca } = share.relay;
  const reach = (access: RelayAccess): Promise<void> => visit(connectorFor(store, share, access), async () => {});
  // A variable may have been exported for something else, so it is sent only to a relay that turns us away without.
  const inUrl = { url, prefix, domain, ca };
  const refusal = (): never => {
    throw new BridgeError("NOT_ALLOWED", `a code must not hold the login of your own bridge. ${anotherLogin}.`);
  };
  if (holdsOwnSecret(store.env, inUrl)) refusal();
  try {
    await reach(inUrl);
    return inUrl;
  } catch (error) {
    if (secretsOf(share.relay).length === secretsOf(inUrl).length) {
      const isOwnServer = chooseBroker(store.env).url === url && secretsOf(inUrl).length === 0;
      if (!isOwnServer || !hasCode(error, "BROKER_REFUSED")) throw error;
      refusal();
    }
  }
  if (holdsOwnSecret(store.env, share.relay)) refusal();
  await reach(share.relay);
  return share.relay;
}

export function connectorFor(store: Store, { id: share, privateNetwork }: Place, access: RelayAccess): BrokerConnector {
  const env: NodeJS.ProcessEnv = { HOME: store.env.HOME, BRIDGE_HOME: bridgeHome(store.env), BRIDGE_URL: access.url };
  env.BRIDGE_PRIVATE_NETWORK = privateNetwork ? "true" : store.env.BRIDGE_PRIVATE_NETWORK;
  for (const [name, variable] of entriesOf(texts)) env[variable] = access[name];
  for (const [name, variable] of entriesOf(files)) {
    const [content, path] = [access[name], store.pathOf(share, name)];
    if (content) env[variable] = existsSync(path) ? path : store.saveFile(share, name, content);
  }
  return selectOtherBroker(env);
}

/** Runs `work` on a connection of its own. */
export async function visit<T>(connector: BrokerConnector, work: (broker: Broker) => Promise<T>): Promise<T> {
  const link = new Link(connector, relayLimits);
  return link.call(work).finally(() => link.close());
}

/** On `broker serve`, lets a token reach this share until `expiresAt`, for good, or no more. Elsewhere it does nothing. */
export async function setToken(
  store: Store,
  share: Place & Pick<Share, "host">,
  token: string | undefined,
  life: { readonly expiresAt?: number } | "ended",
): Promise<void> {
  const { id, host } = share;
  if (!host || !token) return;
  const pass = life === "ended" ? undefined : { space: id, ...life };
  const connector =
    host === "local" ? createWsBroker({ home: bridgeHome(store.env) }) : connectorFor(store, share, host);
  // With a relay's short limits, a first connection to the host's own bridge would set how much history that keeps.
  await visit(
    (options) => connector({ ...options, limits: defaultLimits }),
    (broker) => setPass(broker, token, pass),
  );
}
