import { readFileSync } from "node:fs";
import { mkdtemp, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { type Child, freePort, provideProgram, type Sandbox, until } from "@bridge-harness/testing";

/** A real broker on loopback. It ends with its sandbox. */
export interface Server {
  /** The variables that select it. */
  readonly env: Record<string, string>;
  pid(): Promise<number>;
  /** Resolves once the process is gone. */
  kill(signal?: NodeJS.Signals): Promise<void>;
  /** Starts a killed server again, on the same address and data. */
  restart(): Promise<void>;
}

export interface NetworkServer extends Server {
  readonly port: number;
  /** What its latest run has logged. */
  log(): string;
}

export interface BrokerRow {
  readonly name: string;
  /** Starts the server, and selects it in the sandbox's environment. */
  start(sandbox: Sandbox): Promise<Server>;
}

/** Cross-broker tests loop over this: `describe.each(brokers)("$name", ({ start }) => ...)`. */
export const brokers: BrokerRow[] = [
  { name: "embedded", start: async (sandbox) => embedded(sandbox) },
  { name: "nats", start: async (sandbox) => select(sandbox, await startNats(sandbox)) },
  { name: "mqtt", start: async (sandbox) => select(sandbox, await startMosquitto(sandbox, { recommended: true })) },
];

export const defaultMosquitto: BrokerRow = {
  name: "mqtt on a default Mosquitto",
  start: async (sandbox) => select(sandbox, await startMosquitto(sandbox)),
};

function select(sandbox: Sandbox, server: Server): Server {
  Object.assign(sandbox.env, server.env);
  return server;
}

/** Its clients start it, and start it again. */
function embedded(sandbox: Sandbox): Server {
  return {
    env: {},
    pid: () => sandbox.brokerPid(),
    async kill(signal = "SIGKILL") {
      const pid = await sandbox.brokerPid();
      process.kill(pid, signal);
      await until("the embedded broker to end", () => !sandbox.processes().some((each) => each.pid === pid));
    },
    async restart() {},
  };
}

/** `config` is added to the server's configuration file. */
export async function startNats(
  sandbox: Sandbox,
  { config = "", jetstream = true, domain = "" } = {},
): Promise<NetworkServer> {
  return startServer(sandbox, "nats-server", "nats", /Server is ready/, (port, folder) => [
    `listen: "127.0.0.1:${port}"`,
    jetstream ? `jetstream { store_dir: ${JSON.stringify(folder)}${domain && `, domain: ${domain}`} }` : "",
    config,
  ]);
}

/** Three servers named n0 to n2, which have yet to elect a leader. `monitor` is the URL of each one's HTTP port. */
export async function startNatsCluster(sandbox: Sandbox): Promise<(NetworkServer & { monitor: string })[]> {
  const ports = [await freePort(), await freePort(), await freePort()];
  const routes = JSON.stringify(ports.map((port) => `nats://127.0.0.1:${port}`));
  return Promise.all(
    ports.map(async (port, index) => {
      const http = `127.0.0.1:${await freePort()}`;
      const cluster = `cluster { name: c, listen: "127.0.0.1:${port}", routes: ${routes} }`;
      const server = await startNats(sandbox, { config: `server_name: n${index}\nhttp: "${http}"\n${cluster}` });
      return { ...server, monitor: `http://${http}` };
    }),
  );
}

/** `config` follows the listener's lines, so it can give that listener TLS or a password. */
export async function startMosquitto(
  sandbox: Sandbox,
  { config = "", recommended = false } = {},
): Promise<NetworkServer> {
  return startServer(sandbox, "mosquitto", "mqtt", /mosquitto version \S+ running/, (port, folder) => [
    // Started by root, it would become a user who cannot open the sandbox.
    `user ${userInfo().username}`,
    `persistence_location ${folder}/`,
    `listener ${port} 127.0.0.1`,
    config.includes("allow_anonymous") ? "" : "allow_anonymous true",
    recommended ? readFileSync(new URL("../../brokers/mqtt/mosquitto.conf", import.meta.url), "utf8") : "",
    config,
  ]);
}

async function startServer(
  sandbox: Sandbox,
  name: "nats-server" | "mosquitto",
  scheme: string,
  ready: RegExp,
  configure: (port: number, folder: string) => string[],
): Promise<NetworkServer> {
  const program = await provideProgram(name);
  const folder = await mkdtemp(join(sandbox.root, `${name}-`));
  const file = join(folder, "server.conf");
  const port = await freePort();
  await writeFile(file, `${configure(port, folder).join("\n")}\n`);

  let child: Child;
  async function restart() {
    child = sandbox.spawn([program, "-c", file]);
    await child.printed(ready);
  }
  await restart();
  return {
    port,
    env: { BRIDGE_URL: `${scheme}://127.0.0.1:${port}` },
    pid: async () => Number(child.process.pid),
    log: () => child.stdout + child.stderr,
    async kill(signal = "SIGKILL") {
      await child.kill(signal);
    },
    restart,
  };
}

export { freePort };
