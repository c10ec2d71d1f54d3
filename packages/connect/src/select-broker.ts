import type { BrokerConnector } from "@bridge-harness/core";
import { bridgeHome, quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import { type BrokerEnvironment, builtIn, loadBroker, refusal } from "./broker-packages.ts";
import { refuseBrokerInTheClear } from "./in-the-clear.ts";
import { loadSettings, savedRetention } from "./settings.ts";
import { variableFor } from "./variable-names.ts";

type ChosenBroker = BrokerEnvironment & { readonly name: string };

const schemes = new Map(
  Object.entries({
    ws: "ws",
    wss: "ws",
    nats: "nats",
    tls: "nats",
    mqtt: "mqtt",
    mqtts: "mqtt",
    "mqtt+ws": "mqtt",
    "mqtt+wss": "mqtt",
  }),
);

/** The variables that say which broker is meant. */
export const choiceVariables: readonly string[] = ["BRIDGE_URL", "BRIDGE_NATS_URL", "BRIDGE_BROKER"];

/** Saved settings that belong to this machine and not to the saved choice of broker. */
export const machineVariables: readonly string[] = [
  "BRIDGE_SYNC",
  "BRIDGE_IDLE_MINUTES",
  "BRIDGE_NODE",
  "BRIDGE_PRIVATE_NETWORK",
];

/** People write these as `1`, `yes` or `off` too. Whoever reads them finds `true` or `false`. */
const switches = ["BRIDGE_SYNC", "BRIDGE_PRIVATE_NETWORK"];

/**
 * The broker that the environment, or else the settings, choose. Nothing is read or loaded before it connects, so a
 * mistake in either shows up as the reason why it cannot.
 */
export function selectBroker(env: NodeJS.ProcessEnv): BrokerConnector {
  return connectorOf(() => chooseBroker(env));
}

/** For a server that is not this home's bridge. No saved login is sent to it, even if it has the same address. */
export function selectOtherBroker(env: NodeJS.ProcessEnv): BrokerConnector {
  return connectorOf(() => brokerIn(withSettings(env, { isOther: true })));
}

function connectorOf(choose: () => ChosenBroker): BrokerConnector {
  return async (options) => {
    const { name, ...environment } = choose();
    refuseBrokerInTheClear(environment);
    const found = await loadBroker(name, environment.home);
    return found.brokerFromEnvironment(environment)(options);
  };
}

/** `name` is `ws`, `nats`, `mqtt` or a package. */
export function chooseBroker(given: NodeJS.ProcessEnv): ChosenBroker {
  return brokerIn(withSettings(given));
}

function brokerIn(env: NodeJS.ProcessEnv): ChosenBroker {
  const { BRIDGE_URL, BRIDGE_NATS_URL, BRIDGE_BROKER } = env;
  if (BRIDGE_URL && BRIDGE_NATS_URL && BRIDGE_URL !== BRIDGE_NATS_URL) {
    throw refusal("BRIDGE_URL and BRIDGE_NATS_URL name different servers. Unset one.");
  }
  const url = BRIDGE_URL ?? BRIDGE_NATS_URL?.replace(/(^|,\s*)(?![a-z]+:\/\/|\s)/gi, "$1nats://");
  const source = BRIDGE_URL ? "BRIDGE_URL" : "BRIDGE_NATS_URL";
  const scheme = url && /^([a-z][a-z\d+.-]*):\/\//i.exec(url)?.[1]?.toLowerCase();
  const implied = scheme && schemes.get(scheme);
  const named = BRIDGE_BROKER && builtIn.has(BRIDGE_BROKER.toLowerCase()) ? BRIDGE_BROKER.toLowerCase() : BRIDGE_BROKER;
  if (url && (!named || builtIn.has(named))) {
    const known = [...schemes.keys()].map((each) => `${each}://`).join(", ");
    if (!implied)
      throw refusal(`${source} has ${scheme ? `the unknown scheme ${quote(scheme)}` : "no scheme"}. Use ${known}.`);
    if (named && named !== implied) {
      throw refusal(`BRIDGE_BROKER is ${named}, but ${source} is a ${implied} address. Unset one.`);
    }
    if (BRIDGE_NATS_URL && implied !== "nats") throw refusal("BRIDGE_NATS_URL is no NATS address. Use BRIDGE_URL.");
  }
  return {
    name: named ?? (implied || "ws"),
    url,
    token: env.BRIDGE_TOKEN,
    home: bridgeHome(env),
    env,
    savedRetention: savedRetention(env),
  };
}

function withSettings(given: NodeJS.ProcessEnv, { isOther = false } = {}): NodeJS.ProcessEnv {
  const env = cleaned(given);
  const saved = cleaned(
    Object.fromEntries(Object.entries(loadSettings(env).broker).map(([key, value]) => [variableFor(key), `${value}`])),
  );
  // A saved secret must not be sent to another server that the environment names.
  const isOverruled = isOther || choiceVariables.some((key) => env[key] && env[key] !== saved[key]);
  const kept = Object.entries(saved).filter(([key]) => !isOverruled || machineVariables.includes(key));
  const all: NodeJS.ProcessEnv = { ...Object.fromEntries(kept), ...env };
  for (const name of switches.filter((each) => all[each])) {
    const { data } = z.stringbool().safeParse(all[name]);
    if (data === undefined) throw refusal(`${name} is ${quote(String(all[name]))}, and must be true or false.`);
    all[name] = String(data);
  }
  return all;
}

/** Our variables without the spaces around them. An empty one counts as unset: hosts pass those on for missing ones. */
export function cleaned(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const trimmed = Object.entries(env).map(([key, value]) => [key, key.startsWith("BRIDGE_") ? value?.trim() : value]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}
