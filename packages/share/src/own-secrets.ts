import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { chooseBroker, serversIn } from "@bridge-harness/connect/internal";
import type { RelayAccess } from "./wire/code.ts";

const loginVariables = [
  ...["BRIDGE_TOKEN", "BRIDGE_USER", "BRIDGE_PASSWORD"],
  ...["BRIDGE_NATS_CREDS", "BRIDGE_TLS_CERT", "BRIDGE_TLS_KEY"],
];

export const anotherLogin =
  "Give the share a user of its own, which reaches nothing else: on NATS in an account of its own, on MQTT limited to `bridge-share/#`. Then name it in --via, as SCHEME://USER:PASSWORD@HOST";

export const ownSecretShared: string =
  "this share's codes hold the password or token of your own bridge, so whoever had one can read all of its history. Change it on the server, run `bridge-harness share leave`, and create the share again with a user of its own";

export function withoutLogin(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !loginVariables.includes(name)));
}

/** Whether the login in these variables is what this person's own bridge is reached with, and not one for `via`. */
export function isOwnLogin(env: NodeJS.ProcessEnv, via: string): boolean {
  const { name, url, env: saved } = chooseBroker(withoutLogin(env));
  if (name === "ws" && !url) return false;
  return url !== via || !loginVariables.some((variable) => saved[variable]);
}

/** Whether a code with this access would open this person's own bridge, whichever name it has for the server. */
export function holdsOwnSecret(env: NodeJS.ProcessEnv, access: RelayAccess): boolean {
  const own = [env, withoutLogin(env)].flatMap(secretsOfBridge);
  return secretsOf(access).some((secret) => own.includes(secret));
}

export function secretsOf({ url, token, password, key, creds }: RelayAccess): string[] {
  const inUrl = serversIn(url).map(({ username, password }) => unescapeUrl(password || username));
  return [...inUrl, token, password, key, creds].flatMap((secret) => secret?.trim() || []);
}

function secretsOfBridge(given: NodeJS.ProcessEnv): string[] {
  const { name, url, home, env } = chooseBroker(given);
  const read = (path: string | undefined): string => (path && existsSync(path) ? readFileSync(path, "utf8") : "");
  if (name === "ws" && !url) return [read(join(home, "broker.token")).trim()];
  const { BRIDGE_TOKEN: token, BRIDGE_PASSWORD: password, BRIDGE_TLS_KEY, BRIDGE_NATS_CREDS } = env;
  const ofLocalNats = /"token": *"(.+?)"/.exec(read(join(home, "nats", "server.json")))?.[1] ?? [];
  const files = { key: read(BRIDGE_TLS_KEY), creds: read(BRIDGE_NATS_CREDS) };
  return secretsOf({ url: url ?? "", token, password, ...files }).concat(ofLocalNats);
}
