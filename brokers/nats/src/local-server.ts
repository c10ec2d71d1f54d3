import { spawn } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { connect, createServer, type Server } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { countdown, hasCode, poll } from "@bridge-harness/system";
import * as z from "zod/mini";

type Environment = Readonly<Record<string, string | undefined>>;

const host = "127.0.0.1";
const configName = "server.json";
const pidName = "server.pid";
const startPatienceMs = 20_000;
const configSchema = z.object({ port: z.int(), authorization: z.object({ token: z.string() }) });

/** Resolves once this home's server accepts connections. Of several callers that find none, one starts it. */
export async function ensureLocalServer(home: string, env: Environment): Promise<{ port: number; token: string }> {
  const folder = join(home, "nats");
  const { port, authorization } = await loadConfig(folder);
  const left = countdown(startPatienceMs);
  while (!(await accepts(port))) {
    if (left() < 0) {
      const remedy = `See ${join(folder, "server.log")}, and that ports ${port} and ${port + 1} are free`;
      throw new BridgeError("BROKER_UNREACHABLE", `the local nats-server did not start in time. ${remedy}.`);
    }
    // nats-server opens its store before its port, so a second one would do harm before it failed.
    // The lock is the next port, which the system frees however its holder ends.
    const lock = await bind(port + 1);
    try {
      if (!lock) await sleep(50);
      else if (!(await accepts(port))) await start(folder, port, env, left);
    } finally {
      lock?.close();
    }
  }
  return { port, token: authorization.token };
}

/** The process id of this home's server, while it runs. */
export async function localServerPid(home: string): Promise<number | undefined> {
  const folder = join(home, "nats");
  // A server that was killed leaves its file, and the id in it may now be another program's.
  if (!existsSync(join(folder, pidName)) || !(await greetsAsNats((await loadConfig(folder)).port))) return undefined;
  const pid = Number(await readFile(join(folder, pidName), "utf8"));
  return pid > 0 ? pid : undefined;
}

/** Resolves once this home's server has stopped listening, or a client has started another. */
export async function stopLocalServer(home: string): Promise<void> {
  const pid = await localServerPid(home);
  if (pid === undefined) return;
  process.kill(pid, "SIGTERM");
  if (await poll(async () => (await localServerPid(home)) !== pid, { withinMs: startPatienceMs, everyMs: 25 })) return;
  throw new BridgeError("TIMEOUT", `nats-server did not stop. End process ${pid}.`);
}

async function start(folder: string, port: number, env: Environment, left: () => number): Promise<void> {
  const server = spawn("nats-server", ["--config", configName], {
    cwd: folder,
    env: { PATH: env.PATH, HOME: env.HOME },
    detached: true,
    windowsHide: true,
    stdio: "ignore",
  });
  server.unref();
  await once(server, "spawn").catch((error: unknown) => {
    const cause = hasCode(error, "ENOENT") ? "is not on PATH" : `cannot be run (${messageOf(error)})`;
    const install = "`brew install nats-server` or `apt install nats-server` (which puts it in /usr/sbin)";
    throw new BridgeError("BROKER_REFUSED", `nats-server ${cause}. Install it with ${install}, or set BRIDGE_URL.`);
  });
  while (left() > 0 && !(await accepts(port))) {
    if (server.exitCode !== null) {
      const remedy = `Run \`nats-server --config ${configName}\` in ${folder}, and read server.log there`;
      throw new BridgeError("BROKER_REFUSED", `nats-server exited with code ${server.exitCode}. ${remedy}.`);
    }
    await sleep(25);
  }
}

async function loadConfig(folder: string): Promise<z.infer<typeof configSchema>> {
  const file = join(folder, configName);
  if (!existsSync(file)) await createConfig(folder, file);
  try {
    return configSchema.parse(JSON.parse(await readFile(file, "utf8")));
  } catch {
    // The parser's own message quotes the file, token included.
    throw new BridgeError("BROKER_REFUSED", `${file} is not JSON with a port and a token. Repair or delete it.`);
  }
}

/** The first writer wins, and nobody sees half a file. */
async function createConfig(folder: string, file: string): Promise<void> {
  const config = {
    host,
    port: await freePortPair(),
    authorization: { token: randomBytes(32).toString("hex"), timeout: 10 },
    jetstream: { store_dir: "." },
    pid_file: pidName,
    log_file: "server.log",
    log_size_limit: 10 * 1024 ** 2,
  };
  const draft = `${file}.${randomBytes(6).toString("hex")}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(draft, `${JSON.stringify(config, null, 2)}\n`, { mode: 0o600 });
  try {
    await link(draft, file);
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  } finally {
    await rm(draft);
  }
}

/** From below the range that systems hand out, so that they are still free after a reboot. */
async function freePortPair(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  const servers = await Promise.all([bind(port), bind(port + 1)]);
  for (const server of servers) server?.close();
  return servers.every(Boolean) ? port : freePortPair();
}

async function bind(port: number): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  try {
    await once(server, "listening");
    return server;
  } catch (error) {
    if (hasCode(error, "EADDRINUSE")) return undefined;
    throw error;
  }
}

function accepts(port: number): Promise<boolean> {
  const socket = connect(port, host);
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

function greetsAsNats(port: number): Promise<boolean> {
  const socket = connect({ port, host, signal: AbortSignal.timeout(startPatienceMs) });
  return new Promise<boolean>((resolve) => {
    for (const event of ["error", "close"]) socket.on(event, () => resolve(false));
    socket.once("data", (greeting) => resolve(String(greeting).startsWith("INFO ")));
  }).finally(() => socket.destroy());
}
