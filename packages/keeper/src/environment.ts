// Which variables reach a background process. It outlives its starter, so it has neither that one's identity nor,
// unless it asks for them, its keys.
import { createHash } from "node:crypto";
import { notifyVariables } from "@bridge-harness/notify/targets";
import { bridgeHome, identityVariables } from "@bridge-harness/system";
import type { Row } from "./table.ts";

export type Variables = Record<string, string>;

const ofTheAccount =
  /^(HOME|PATH|USER|LOGNAME|SHELL|LANG|TMPDIR|XDG_\w+_(HOME|DIR)|NODE_EXTRA_CA_CERTS|SYSTEMROOT|COMSPEC|PATHEXT|TEMP|TMP|USERPROFILE|(LOCAL)?APPDATA)$/i;
const ofTheBroker = /^BRIDGE_(BROKER|URL|NATS_URL|SYNC|IDLE_MINUTES|NODE)$/;
/** Any other variable of ours may be one that a broker reads. */
const ofNoBroker = /^BRIDGE_(HOP_LIMIT|TERMINAL|OFF|GATEWAY_TOKEN|A2A_.*)$/;

export function pick(env: NodeJS.ProcessEnv, isWanted: (name: string, value: string) => boolean): Variables {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value && isWanted(name, value) ? [[name, value]] : [])),
  );
}

/** What may be written down. An address with a password or a query in it may not. */
export function openVariables(env: NodeJS.ProcessEnv): Variables {
  const open = pick(env, (name, value) => ofTheAccount.test(name) || (ofTheBroker.test(name) && !/[@?]/.test(value)));
  return { ...open, BRIDGE_HOME: bridgeHome(env) };
}

/** The names of those without which a host would reach no model, or send a key to another server than before. */
export function modelKeys(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(env).filter((name) =>
    /_(API_KEY|AUTH_TOKEN|OAUTH_TOKEN|BASE_URL|ACCESS_KEY|ACCESS_KEY_ID)$/.test(name),
  );
}

export function missingKeys({ keys }: Row, env: NodeJS.ProcessEnv): string[] {
  return keys.filter((key) => !env[key]?.trim());
}

/** The environment of a row's process, from one that has its keys. The bridge is always the row's own. */
export function environmentOf({ variables, keys, inherits }: Row, env: NodeJS.ProcessEnv): Variables {
  const isInherited = (name: string): boolean =>
    inherits && !identityVariables.includes(name) && !ofTheBroker.test(name);
  return { ...pick(env, (name) => keys.includes(name) || isInherited(name)), ...variables };
}

/** The way to a bridge and to the targets of its notifications, which is all that the keeper itself is given. */
export function watchVariables(env: NodeJS.ProcessEnv): Variables {
  const isOurs = (name: string): boolean =>
    name.startsWith("BRIDGE_") && !identityVariables.includes(name) && !ofNoBroker.test(name);
  const needed = pick(env, (name) => isOurs(name) || name === "XAUTHORITY" || notifyVariables.includes(name));
  // Over SSH, a Mac has no desktop.
  return { ...needed, ...pick(env, (name) => name === "SSH_CONNECTION"), ...openVariables(env) };
}

/**
 * Tells a row's keys from others of the same names, such as another account's. At 16 bits, it is of no use to someone
 * who wants to find them.
 */
export function checkOf({ keys }: Pick<Row, "keys">, env: NodeJS.ProcessEnv): string {
  const values = JSON.stringify(keys.map((key) => env[key]?.trim()));
  return createHash("sha256").update(values).digest("hex").slice(0, 4);
}
