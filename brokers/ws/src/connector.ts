import { fileURLToPath } from "node:url";
import type { BrokerConnector, SavedRetention } from "@bridge-harness/core";
import { brokerOver } from "./client/broker.ts";
import { dialLocal, type LocalOptions } from "./client/local.ts";
import { dialRemote, type RemoteOptions, remoteAddress } from "./client/remote.ts";

export type WsBrokerOptions = LocalOptions | RemoteOptions;

/** With `home`, this machine's daemon, started when needed. With `url`, one that `serve` runs elsewhere. */
export function createWsBroker(options: WsBrokerOptions): BrokerConnector {
  if ("url" in options) {
    return async (connect) => brokerOver(await dialRemote(options), `ws at ${remoteAddress(options.url)}`, connect);
  }
  const daemonScript = fileURLToPath(new URL("./main.js", import.meta.url));
  return async (connect) =>
    brokerOver(await dialLocal(options, daemonScript), `embedded in ${options.home}`, connect, options.savedRetention);
}

export function brokerFromEnvironment(options: {
  readonly url?: string;
  readonly token?: string;
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  readonly savedRetention?: SavedRetention;
}): BrokerConnector {
  const { url, token, home, env, savedRetention } = options;
  if (url) return createWsBroker({ url, token, caFile: env.BRIDGE_TLS_CA });
  const idleMinutes = Number(env.BRIDGE_IDLE_MINUTES) || undefined;
  return createWsBroker({
    home,
    node: env.BRIDGE_NODE,
    sync: env.BRIDGE_SYNC !== "false",
    idleMinutes,
    savedRetention,
  });
}

/** The variables that `brokerFromEnvironment` reads, for whatever must pass them on or save them. */
export const brokerVariables: Readonly<Record<string, "text" | "secret" | "file">> = {
  BRIDGE_TLS_CA: "file",
  BRIDGE_IDLE_MINUTES: "text",
  BRIDGE_SYNC: "text",
  BRIDGE_NODE: "text",
};
