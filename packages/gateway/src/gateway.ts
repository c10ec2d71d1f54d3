import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import { join } from "node:path";
import { bridgeHome, chooseBroker, refuseInTheClear } from "@bridge-harness/connect/internal";
import { Bridge, BridgeError, messageOf, repositoryOf } from "@bridge-harness/core/internal";
import { hasCode } from "@bridge-harness/system";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { Desk } from "./a2a/desk.ts";
import { a2aRoutes, agentPath } from "./a2a/routes.ts";
import { Exposure } from "./exposure.ts";
import { guard, inUrl, namesOf, refusal } from "./guard.ts";
import { completeLimits, type GatewayLimits } from "./limits.ts";
import { Callers } from "./mcp/callers.ts";
import { Sessions } from "./mcp/sessions.ts";
import { callerTools } from "./mcp/tools.ts";
import { plainName, siteOf } from "./site.ts";

export interface GatewayOptions {
  /** Every request must carry it as a bearer token. */
  readonly token: string;
  /** Agents' names, `id:ID` or `role:NAME`. Callers reach only these, and each other. */
  readonly expose?: readonly string[];
  /** Default: 127.0.0.1. */
  readonly host?: string;
  /** Default 7879. With 0, any free one. */
  readonly port?: number;
  /** PEM. */
  readonly tls?: { readonly cert: Buffer | string; readonly key: Buffer | string };
  /** Names that a request's `Host` may have, besides the listener's own. */
  readonly allowHosts?: readonly string[];
  /** Follows the `@` in its callers' names. Two gateways on one bridge need two. Default: `gateway`. */
  readonly name?: string;
  readonly limits?: Partial<GatewayLimits>;
  /** Chooses the bridge. Default: `process.env`. */
  readonly env?: NodeJS.ProcessEnv;
  /** A role is one of this folder's repository. Default: the current one. */
  readonly cwd?: string;
}

export interface Gateway {
  /** With no path. The tools are at `/mcp`. */
  readonly url: string;
  /** Each exposed address, with the URL to give an A2A client, and whether any agent has that address yet. */
  readonly exposed: readonly { readonly address: string; readonly url: string; readonly known: boolean }[];
  close(): Promise<void>;
}

/** Resolves once it is on the bridge and listens. */
export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const { token, tls, host = "127.0.0.1", port = 7879, env = process.env, cwd = process.cwd() } = options;
  if (!/^[!-~]+$/.test(token)) {
    throw new BridgeError("INVALID_INPUT", "the gateway needs a token, of printable ASCII with no spaces.");
  }
  if (!tls) refuseInTheClear(chooseBroker(env).env, host, "Give --tls-cert and --tls-key");
  const name = plainName("the gateway's name", options.name ?? "gateway");
  const limits = completeLimits(options.limits);
  const site = siteOf(env);
  const bridge = new Bridge(site);
  const exposure = new Exposure(
    bridge,
    options.expose ?? [],
    repositoryOf(cwd, env.BRIDGE_PROJECT?.trim() || undefined),
  );
  const desk = new Desk(site, name, bridge, exposure, join(bridgeHome(env), "gateway", name));
  const callers = new Callers(site, name);
  const sessions = new Sessions(callers, callerTools(exposure, callers), limits);
  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(guard([...namesOf(host), ...(options.allowHosts ?? []).map(hostName)], token, limits.requestsPerMinute))
    .all("/mcp", (call) => sessions.handle(call))
    .route("/", a2aRoutes(desk, exposure, bridge))
    .notFound(() => refusal(404, "NOT_FOUND: use /mcp, or /agents/NAME/ (with its last slash) for an exposed agent."))
    .onError((error) => refusal(hasCode(error, "INVALID_INPUT") ? 400 : 503, messageOf(error)));

  let server: http.Server | undefined;
  async function close(): Promise<void> {
    server?.close().closeAllConnections();
    await Promise.all([sessions.close(), desk.close(), bridge.close()]);
  }

  try {
    const agents = await exposure.agents();
    await desk.open();
    server = await listen(getRequestListener(app.fetch, { overrideGlobalObjects: false }), host, port, tls);
    const bound = server.address();
    const url = `${tls ? "https" : "http"}://${inUrl(host)}:${typeof bound === "object" ? bound?.port : port}`;
    const exposed = exposure.addresses.map((address) => ({
      address,
      url: `${url}${agentPath(address)}`,
      known: exposure.matching(address, agents).length > 0,
    }));
    return { url, exposed, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function listen(
  listener: http.RequestListener,
  host: string,
  port: number,
  tls: GatewayOptions["tls"],
): Promise<http.Server> {
  try {
    const server = tls ? https.createServer(tls, listener) : http.createServer(listener);
    await once(server.listen(port, host), "listening");
    return server;
  } catch (error) {
    const what = tls ? " with this certificate and key" : "";
    throw new BridgeError("CANNOT_LISTEN", `cannot listen on ${host}:${port}${what}: ${messageOf(error)}`);
  }
}

/** People type a name with its port, or a whole URL. */
function hostName(typed: string): string {
  const url = URL.parse(typed.includes("://") ? typed : `http://${typed.trim()}`);
  if (url) return url.hostname;
  throw new BridgeError("INVALID_INPUT", `${JSON.stringify(typed)} is not a host's name, such as bridge.internal.`);
}
