import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import * as z from "zod/mini";
import { hasCode } from "../errors.ts";
import { connectLocal, listenLocal, removeSocket } from "../sockets.ts";

export interface Background {
  /** What a person would call it: "the notifier". */
  readonly title: string;
  readonly pid: number;
}

const record = z.object({ title: z.string(), pid: z.int().check(z.positive()), address: z.string() });
const patienceMs = 15_000;

/**
 * Lets {@link stopBackground} find and stop this process, on any system. Its `SIGTERM` listeners are called, and with
 * none it exits. It is reached through a socket, since a pid may be reused and Windows has no signal that can be caught.
 */
export async function runsInBackground(home: string, title: string): Promise<void> {
  const path = join(home, "background", randomBytes(6).toString("hex"));
  const server = createServer((caller) => {
    caller.unref().on("error", () => caller.destroy());
    caller.once("data", () => process.emit("SIGTERM", "SIGTERM") || process.exit());
  });
  mkdirSync(join(home, "background"), { recursive: true, mode: 0o700 });
  // Looking clears away what killed processes have left.
  await findBackground(home);
  const { address } = await listenLocal(server, { path, unref: true });
  writeFileSync(`${path}.draft`, JSON.stringify({ title, pid: process.pid, address }), { mode: 0o600 });
  renameSync(`${path}.draft`, `${path}.json`);
  process.once("exit", () => forget(`${path}.json`, address));
}

/** This home's background processes. */
export async function findBackground(home: string): Promise<Background[]> {
  return (await running(home)).map(({ socket, ...found }) => {
    socket.destroy();
    return found;
  });
}

/**
 * Stops this home's background processes, or those that `only` picks, and resolves with them once they have ended.
 * One that takes over 15 seconds is killed.
 */
export async function stopBackground(
  home: string,
  only: (found: Background) => boolean = () => true,
): Promise<Background[]> {
  const stopping = (await running(home)).map(async ({ socket, ...found }) => {
    if (!only(found)) return void socket.destroy();
    // The connection lasts as long as the process, so until it closes the pid is still that one's.
    const timer = setTimeout(() => process.kill(found.pid, "SIGKILL"), patienceMs);
    if (!socket.closed) await new Promise((resolve) => socket.on("close", resolve).resume().write("stop\n"));
    clearTimeout(timer);
    return found;
  });
  return (await Promise.all(stopping)).filter((found) => found !== undefined);
}

async function running(home: string): Promise<(Background & { readonly socket: Socket })[]> {
  const folder = join(home, "background");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  const found = names.map(async (name) => {
    const file = join(folder, name);
    const saved = read(file);
    if (!saved) return [];
    try {
      const socket = await connectLocal(saved.address);
      return { title: saved.title, pid: saved.pid, socket: socket.on("error", () => socket.destroy()) };
    } catch (error) {
      if (!["ENOENT", "ECONNREFUSED", "ECONNRESET"].some((code) => hasCode(error, code))) throw error;
      forget(file, saved.address);
      return [];
    }
  });
  return (await Promise.all(found)).flat();
}

function read(file: string): z.infer<typeof record> | undefined {
  try {
    return record.safeParse(JSON.parse(readFileSync(file, "utf8"))).data;
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

function forget(file: string, address: string): void {
  rmSync(file, { force: true });
  removeSocket(address);
}
