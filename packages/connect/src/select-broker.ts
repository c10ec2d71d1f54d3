import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BridgeError, type BrokerConnector, messageOf, quote } from "@bridge-harness/core";
import { bridgeHome } from "./home.ts";
import { loadSettings, saveSettings } from "./settings.ts";

/** What a broker package's `brokerFromEnvironment` is given. */
export interface BrokerEnvironment {
  /** Absent if the broker should be on this machine. */
  readonly url?: string;
  readonly token?: string;
  readonly home: string;
  /** The variables, with the saved settings filled in. */
  readonly env: NodeJS.ProcessEnv;
}

interface BrokerPackage {
  brokerFromEnvironment(environment: BrokerEnvironment): BrokerConnector;
}

const builtIn = new Map<string, () => Promise<BrokerPackage>>([
  ["ws", () => import("@bridge-harness/broker-ws")],
  ["nats", () => import("@bridge-harness/broker-nats")],
  ["mqtt", () => import("@bridge-harness/broker-mqtt")],
]);

const schemes = new Map(
  Object.entries({ ws: "ws", wss: "ws", nats: "nats", tls: "nats", mqtt: "mqtt", mqtts: "mqtt" }),
);

/** Saved settings that belong to this machine and not to the saved choice of broker. */
const machineVariables = ["BRIDGE_SYNC", "BRIDGE_IDLE_MINUTES", "BRIDGE_NODE"];

/**
 * The broker that the environment, or else the settings, choose. Nothing is read or loaded before it connects, so a
 * mistake in either shows up as the reason why it cannot.
 */
export function selectBroker(env: NodeJS.ProcessEnv): BrokerConnector {
  return async (options) => {
    const { name, ...environment } = chooseBroker(env);
    const found = await (builtIn.get(name)?.() ?? importBroker(name, environment.home));
    return found.brokerFromEnvironment(environment)(options);
  };
}

/** `name` is `ws`, `nats`, `mqtt` or a package. */
export function chooseBroker(given: NodeJS.ProcessEnv): BrokerEnvironment & { readonly name: string } {
  const env = withSettings(given);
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
  return { name: named ?? (implied || "ws"), url, token: env.BRIDGE_TOKEN, home: bridgeHome(env), env };
}

/** Replaces the saved choice of broker. Keys are those of the settings' `broker` section. */
export function saveBrokerChoice(env: NodeJS.ProcessEnv, choice: Readonly<Record<string, string>>): Promise<void> {
  const kept = Object.entries(loadSettings(env).broker).filter(([key]) => machineVariables.includes(variableFor(key)));
  return saveSettings(env, "broker", { ...choice, ...Object.fromEntries(kept) });
}

/** The variable that a key of the settings' `broker` section stands for. */
function variableFor(key: string): string {
  const name = key
    .trim()
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[\s-]/g, "_")
    .toUpperCase();
  return name === "NAME" ? "BRIDGE_BROKER" : `BRIDGE_${name}`;
}

function withSettings(given: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const env = cleaned(given);
  const saved = cleaned(
    Object.fromEntries(Object.entries(loadSettings(env).broker).map(([key, value]) => [variableFor(key), `${value}`])),
  );
  // A saved secret must not be sent to another server that the environment names.
  const isOverruled = ["BRIDGE_URL", "BRIDGE_NATS_URL", "BRIDGE_BROKER"].some(
    (key) => env[key] && env[key] !== saved[key],
  );
  const kept = Object.entries(saved).filter(([key]) => !isOverruled || machineVariables.includes(key));
  return { ...Object.fromEntries(kept), ...env };
}

/** Our variables without the spaces around them. An empty one counts as unset: hosts pass those on for missing ones. */
export function cleaned(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const trimmed = Object.entries(env).map(([key, value]) => [key, key.startsWith("BRIDGE_") ? value?.trim() : value]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}

/** Never from the working folder: opening a project must not run its code. */
async function importBroker(name: string, home: string): Promise<BrokerPackage> {
  let loaded: Partial<BrokerPackage>;
  try {
    const require = createRequire(import.meta.url);
    const paths = [home, ...(require.resolve.paths("a-package")?.map((folder) => join(folder, "..")) ?? [])];
    loaded = await import(pathToFileURL(require.resolve(name, { paths })).href);
  } catch (error) {
    const cause = `BRIDGE_BROKER is ${quote(name)}, which is not ws, nats, mqtt or a package that loads`;
    const remedy = `Install a package with \`npm install --prefix ${JSON.stringify(home)} PACKAGE\`.`;
    throw refusal(`${cause} (${messageOf(error).split("\n")[0]}). ${remedy}`);
  }
  const { brokerFromEnvironment } = loaded;
  if (typeof brokerFromEnvironment === "function") return { brokerFromEnvironment };
  throw refusal(`the package ${quote(name)} is no broker: it does not export brokerFromEnvironment.`);
}

function refusal(detail: string): BridgeError {
  return new BridgeError("INVALID_SETTINGS", detail);
}
