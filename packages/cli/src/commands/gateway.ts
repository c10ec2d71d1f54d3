import { once } from "node:events";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/connect";
import { BridgeError } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";
import type { Command } from "commander";
import { interruption, positiveNumber } from "../input.ts";
import { type ListenFlags, lastingToken, listenerOf } from "../listening.ts";
import { print, warn } from "../output.ts";
import { refuseInAgentShell } from "../session.ts";

interface GatewayFlags extends ListenFlags {
  expose?: string[];
  allowHost?: string[];
  name: string;
  sessions?: number;
  idle?: number;
  rate?: number;
}

export function addGatewayCommands(program: Command): void {
  program
    .command("gateway")
    .description("let A2A clients, and MCP clients over HTTP, reach the agents that you name")
    .option("--listen <host:port>", "where to listen; port 0 takes a free one", "127.0.0.1:7879")
    .option("--expose <agent...>", "an agent's name, or role:NAME", listed)
    .option("--tls-cert <file>", "serve HTTPS with this certificate (PEM)")
    .option("--tls-key <file>", "its private key")
    .option("--allow-host <name...>", "another name that callers know this machine by", listed)
    .option("--name <name>", "follows the @ in its callers' names", "gateway")
    .option("--sessions <number>", "the most MCP sessions (default: 200)", positiveNumber)
    .option("--idle <seconds>", "how long an unused MCP session lasts (default: 600)", positiveNumber)
    .option("--rate <number>", "the most requests in a minute (default: 6000)", positiveNumber)
    .addHelpText("after", "\nThe bearer token is BRIDGE_GATEWAY_TOKEN, or else one that is generated and kept.")
    .action(serveGateway);

  const a2a = program
    .command("a2a")
    .description("put an outside A2A agent on the roster")
    .hook("preAction", () => refuseInAgentShell("a2a"));
  a2a
    .command("add")
    .description("put an outside A2A agent on the roster, until it is removed")
    .argument("<name>", "what agents will call it")
    .argument("<url>", "its address, or that of its card")
    .option("--token-env <variable>", "the variable that holds its bearer token (default: BRIDGE_A2A_TOKEN_<NAME>)")
    .action(addAgent);
  a2a
    .command("remove")
    .description("take it off the roster")
    .argument("<name>")
    .action(async (name: string) => {
      await (await import("@bridge-harness/gateway")).removeOutsideAgent(name);
      await print(`Removed ${quote(name)}.`);
    });
}

/** People write lists with commas too. */
function listed(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.split(",").flatMap((each) => each.trim() || [])];
}

async function serveGateway(flags: GatewayFlags): Promise<void> {
  const { expose, allowHost: allowHosts, name, sessions, idle: idleSeconds, rate: requestsPerMinute } = flags;
  const listener = listenerOf(flags);
  const interrupted = once(interruption(), "abort");
  const given = process.env.BRIDGE_GATEWAY_TOKEN?.trim();
  const tokenFile = join(
    bridgeHome(process.env),
    name === "gateway" ? "gateway.token" : `gateway-${encodeURIComponent(name)}.token`,
  );
  const token = given || lastingToken(tokenFile);
  const { startGateway } = await import("@bridge-harness/gateway");
  const limits = { sessions, idleSeconds, requestsPerMinute };
  const gateway = await startGateway({ ...listener, token, expose, allowHosts, name, limits });
  if (!expose) warn("No agent is exposed, so callers reach only each other. Name some with --expose.");
  for (const { address, known } of gateway.exposed) {
    if (!known) warn(`No agent is ${quote(address)} yet. The first that is will be exposed.`);
  }
  await print(
    [
      `MCP    ${gateway.url}/mcp`,
      ...gateway.exposed.map(({ url }) => `A2A    ${url}`),
      `Token  ${given ? "that of BRIDGE_GATEWAY_TOKEN" : `in ${tokenFile}`}`,
      "Whoever has the token can set the exposed agents to work. Ctrl-C stops it.",
    ].join("\n"),
  );
  await interrupted;
  await gateway.close();
}

async function addAgent(typed: string, url: string, { tokenEnv }: { tokenEnv?: string }): Promise<void> {
  const variable = tokenEnv ?? `BRIDGE_A2A_TOKEN_${typed.trim().toUpperCase().replace(/\W+/g, "_")}`;
  const token = process.env[variable]?.trim() || undefined;
  // Whoever mistook the flag has typed the token itself, so it is not repeated.
  if (tokenEnv && !token) throw new BridgeError("INVALID_INPUT", "--token-env must name a variable that is set.");
  const { addOutsideAgent } = await import("@bridge-harness/gateway");
  const name = await addOutsideAgent({ name: typed, url, token, tokenVariable: variable }).catch((error: unknown) => {
    if (!(error instanceof BridgeError) || !error.detail.includes("HTTP 40")) throw error;
    throw new BridgeError(error.code, `${error.detail} Check the URL, and the token in ${variable}.`);
  });
  await print(`Added ${quote(name)}. Agents can send to it and ask it.`);
}
