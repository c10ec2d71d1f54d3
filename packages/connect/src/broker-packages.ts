import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BridgeError, type BrokerConnector, messageOf, type SavedRetention } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";

/** What a broker package's `brokerFromEnvironment` is given. */
export interface BrokerEnvironment {
  /** Absent if the broker should be on this machine. */
  readonly url?: string;
  readonly token?: string;
  readonly home: string;
  /** The variables, with the saved settings filled in. */
  readonly env: NodeJS.ProcessEnv;
  /** The history limits that the home's settings spell out, for a broker whose data is in that home. */
  readonly savedRetention?: SavedRetention;
}

/** What a broker package exports. */
interface BrokerPackage {
  brokerFromEnvironment(environment: BrokerEnvironment): BrokerConnector;
  /** Meant to be `BrokerVariables`. It is checked where it is used, so a mistake in it stops nobody from connecting. */
  readonly brokerVariables?: unknown;
}

export const builtIn: ReadonlyMap<string, () => Promise<BrokerPackage>> = new Map<string, () => Promise<BrokerPackage>>(
  [
    ["ws", () => import("@bridge-harness/broker-ws")],
    ["nats", () => import("@bridge-harness/broker-nats")],
    ["mqtt", () => import("@bridge-harness/broker-mqtt")],
  ],
);

export function loadBroker(name: string, home: string): Promise<BrokerPackage> {
  return builtIn.get(name)?.() ?? importBroker(name, home);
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
  const { brokerFromEnvironment, brokerVariables } = loaded;
  if (typeof brokerFromEnvironment === "function") return { brokerFromEnvironment, brokerVariables };
  throw refusal(`the package ${quote(name)} is no broker: it does not export brokerFromEnvironment.`);
}

export function refusal(detail: string): BridgeError {
  return new BridgeError("INVALID_SETTINGS", detail);
}
