import { hostname } from "node:os";
import { join } from "node:path";
import { serve } from "@bridge-harness/broker-ws/server";
import { chooseBroker, isNetworkPrivate, refuseInTheClear } from "@bridge-harness/connect/internal";
import { interruption } from "../input.ts";
import { type ListenFlags, lastingToken, listenerOf } from "../listening.ts";
import { print } from "../output.ts";

export type ServeFlags = ListenFlags;

export async function serveBroker(flags: ServeFlags): Promise<void> {
  const listener = listenerOf(flags);
  const { tls } = listener;
  const { home, env, savedRetention } = chooseBroker(process.env);
  if (!tls) refuseInTheClear(env, listener.host, "Give --tls-cert and --tls-key");
  const given = process.env.BRIDGE_TOKEN?.trim();
  const tokenFile = join(home, "broker.token");
  const token = given || lastingToken(tokenFile);
  const daemon = await serve({
    home,
    savedRetention,
    sync: env.BRIDGE_SYNC !== "false",
    network: { ...listener, token },
  });
  interruption().addEventListener("abort", daemon.stop);

  await print(
    [
      `Serving on ${daemon.url}. Agents on this machine need no change. On each other machine, set:`,
      "",
      `  export BRIDGE_URL=${daemon.url?.replace(/0\.0\.0\.0|\[::\]/, hostname())}`,
      given ? "  export BRIDGE_TOKEN=...  # the same as here" : `  export BRIDGE_TOKEN=${token}`,
      ...(!tls && isNetworkPrivate(env) ? ["  export BRIDGE_PRIVATE_NETWORK=true"] : []),
      ...(tls ? ["  export BRIDGE_TLS_CA=...  # a copy of the certificate, unless a public authority signed it"] : []),
      "",
      "That token opens everything: all mail and history, of every project. It is for your own machines.",
      "For a colleague, use `bridge-harness share create --via URL`, which gives each member a token for that share alone.",
    ].join("\n"),
  );
  await daemon.stopped;
}
