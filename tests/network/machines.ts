import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { createSandbox, provideProgram, type Sandbox } from "@bridge-harness/testing";
import { startMosquitto, startNats } from "../brokers/servers.ts";
import { makeCertificate } from "./certificates.ts";
import { startNetwork } from "./proxy.ts";

export const cli = [process.execPath, fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url))];
const agentProcess = [process.execPath, fileURLToPath(new URL("./agent-process.mjs", import.meta.url))];

export const secret = "made-up s3cret/#1";

/** A server behind TLS and the secret. */
export interface SecureServer {
  readonly scheme: string;
  readonly port: number;
  readonly ca: string;
}

export const secureBrokers = [
  {
    name: "embedded",
    async start(sandbox: Sandbox): Promise<SecureServer> {
      const { cert, key } = await makeCertificate(sandbox, "embedded");
      const { port } = await serve(sandbox, ["--tls-cert", cert, "--tls-key", key], { BRIDGE_TOKEN: secret });
      return { scheme: "wss", port, ca: cert };
    },
  },
  {
    name: "nats",
    async start(sandbox: Sandbox): Promise<SecureServer> {
      const { cert, key } = await makeCertificate(sandbox, "nats");
      const tls = `tls { cert_file: "${cert}", key_file: "${key}", timeout: 20 }`;
      const { port } = await startNats(sandbox, {
        config: `${tls}\nauthorization { token: "${secret}", timeout: 20 }`,
      });
      return { scheme: "tls", port, ca: cert };
    },
  },
  {
    name: "mqtt",
    async start(sandbox: Sandbox): Promise<SecureServer> {
      const { cert, key } = await makeCertificate(sandbox, "mqtt");
      const passwords = await sandbox.write("passwords", "");
      const program = join(await provideProgram("mosquitto"), "../../bin/mosquitto_passwd");
      await sandbox.run([program, "-b", passwords, "bridge", secret]);
      const config = `certfile ${cert}\nkeyfile ${key}\nallow_anonymous false\npassword_file ${passwords}`;
      const { port } = await startMosquitto(sandbox, { config, recommended: true });
      return { scheme: "mqtts", port, ca: cert };
    },
  },
];

/** `broker serve` on a free loopback port. */
export async function serve(sandbox: Sandbox, flags: string[] = [], env = {}) {
  const child = sandbox.spawn([...cli, "broker", "serve", "--listen", "127.0.0.1:0", ...flags], { env });
  const address = /wss?:\/\/127\.0\.0\.1:(\d+)/;
  await child.printed(address);
  return { child, port: Number(address.exec(child.stdout)?.[1]) };
}

export function variablesFor({ scheme, port, ca }: SecureServer) {
  return { BRIDGE_URL: `${scheme}://127.0.0.1:${port}`, BRIDGE_TOKEN: secret, BRIDGE_TLS_CA: ca };
}

/** A home that shares nothing with the server's but a TCP connection, which the test can break. It ends with `owner`. */
export async function startMachine(owner: Sandbox, server: SecureServer) {
  const sandbox = await createSandbox();
  owner.defer(() => sandbox.close());
  const network = await startNetwork(sandbox, server.port);
  Object.assign(sandbox.env, variablesFor({ ...server, port: network.port }));
  return { sandbox, network, startAgent: (name: string, env = {}) => startAgent(sandbox, name, env) };
}

async function startAgent(sandbox: Sandbox, name: string, env: object) {
  const child = sandbox.spawn(agentProcess, { env: { BRIDGE_AGENT_ID: name, BRIDGE_DISPLAY_NAME: name, ...env } });
  const received: string[] = [];
  const calls = [];
  createInterface({ input: child.process.stdout }).on("line", (line) => {
    const event = JSON.parse(line);
    if (event.received) received.push(event.received);
    else if (event.error) calls[event.n].reject(new Error(event.error));
    else calls[event.n]?.resolve(event.result);
  });
  await child.printed("ready");
  return {
    child,
    received,
    call: (method: string, ...args: unknown[]) =>
      new Promise((resolve, reject) => {
        const n = calls.push({ resolve, reject }) - 1;
        child.process.stdin.write(`${JSON.stringify({ n, method, args })}\n`);
      }),
  };
}
