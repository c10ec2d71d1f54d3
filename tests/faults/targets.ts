import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { mkdir, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { type Child, type Sandbox, until } from "@bridge-harness/testing";
import { freePort, type NetworkServer, startMosquitto, startNats } from "../brokers/servers.ts";
import { cli } from "../core/world.ts";
import { now } from "./history.mjs";

/** A broker that faults are aimed at. */
export interface Target extends Pick<NetworkServer, "port" | "env" | "pid" | "kill" | "restart"> {
  /** Clients on its machine can do without the network. */
  readonly hasLocalSocket?: boolean;
  /** For one that saves now and then: all that it confirmed before this moment is on disk. */
  savedAt?(): number;
  /** Makes its writes fail, as on a full disk. Resolves with the function that makes room again. */
  fillDisk(): Promise<() => unknown>;
}

export const targets: Record<string, (sandbox: Sandbox) => Promise<Target>> = {
  embedded: serve,
  async nats(sandbox) {
    const server = await startNats(sandbox);
    return { ...server, fillDisk: async () => forbidWrites(await server.pid()) };
  },
  mqtt: mosquitto,
};

/** While it is down, its local clients start a daemon of their own, which it then takes over from. */
async function serve(sandbox: Sandbox): Promise<Target> {
  const port = await freePort();
  const env = { BRIDGE_TOKEN: "made-up-token-for-the-fault-run" };
  let child: Child;
  async function restart() {
    child = sandbox.spawn([...cli, "broker", "serve", "--listen", `127.0.0.1:${port}`], { env });
    await child.printed("Serving on");
  }
  await restart();
  return {
    port,
    env: { ...env, BRIDGE_URL: `ws://127.0.0.1:${port}` },
    hasLocalSocket: true,
    pid: async () => child.process.pid,
    kill: async () => void (await child.kill("SIGKILL")),
    restart,
    fillDisk: async () => forbidWrites(child.process.pid),
  };
}

/** With a limit of 0 on the size of its files, each of a process's writes to one fails. */
function forbidWrites(pid: number): () => void {
  const limit = (bytes: string) => void execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`]);
  limit("0");
  return () => limit("unlimited");
}

/** Mosquitto confirms nothing while it saves, and the file appears only once it is whole. */
async function mosquitto(sandbox: Sandbox): Promise<Target> {
  const server = await startMosquitto(sandbox, { recommended: true });
  const folder = readdirSync(sandbox.root).find((name) => name.startsWith("mosquitto-"));
  const file = join(sandbox.root, folder, "mosquitto.db");
  const draft = `${file}.new`;
  return {
    ...server,
    savedAt: () => (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) - Date.now() + now(),
    /** A limit on file size would kill it, so a folder takes the place of the file that it saves to. */
    async fillDisk() {
      await until("Mosquitto to finish saving", () =>
        mkdir(draft).then(
          () => true,
          () => false,
        ),
      );
      return () => rmdir(draft);
    },
  };
}
