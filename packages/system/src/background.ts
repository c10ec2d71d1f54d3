// How a home's background processes are found, asked and stopped, on any system. Each is reached through a socket,
// since a pid may be reused and Windows has no signal that can be caught.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod/mini";
import { BridgeError, hasCode, messageOf } from "./errors.ts";
import { readIfThere, saveFileSync } from "./files.ts";
import { connectLocal, listenLocal, removeSocket } from "./sockets.ts";
import { within } from "./waiting.ts";

export interface Background {
  /** What a person would call it: "the supervisor of workers". */
  readonly title: string;
  /** Of the keeper, and of what it keeps. */
  readonly name?: string;
  readonly version?: string;
  readonly pid: number;
}

export interface BackgroundOptions extends Omit<Background, "pid"> {
  /** `caller` stays open for as long as the one who asked wants. */
  readonly answer?: (request: unknown, caller: Socket) => unknown;
}

const record = z.object({
  title: z.string(),
  name: z.optional(z.string()),
  version: z.optional(z.string()),
  pid: z.int().check(z.positive()),
  address: z.string(),
});
const reply = z.object({ result: z.optional(z.unknown()), error: z.optional(z.string()) });
const stopPatienceMs = 15_000;

/**
 * Lets others find and stop this process. A stop calls its `SIGTERM` listeners, and with none it exits.
 * Resolves with a function that says whether it can still be found.
 */
export async function runsInBackground(home: string, { answer, ...self }: BackgroundOptions): Promise<() => boolean> {
  const path = join(home, "background", randomBytes(6).toString("hex"));
  const server = createServer((caller) => {
    const answerTo = async (line: string): Promise<unknown> => answer?.(JSON.parse(line), caller);
    linesOf(caller.unref()).on("line", async (line) => {
      if (line === "stop") return process.emit("SIGTERM", "SIGTERM") || process.exit();
      const said = await answerTo(line).then(
        (result) => ({ result }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      return caller.write(`${JSON.stringify(said)}\n`);
    });
  });
  mkdirSync(join(home, "background"), { recursive: true, mode: 0o700 });
  const { address, isReachable } = await listenLocal(server, { path, unref: true });
  const saved = { ...self, pid: process.pid, address };
  saveFileSync(`${path}.json`, JSON.stringify(saved), { fsync: false });
  process.once("exit", () => forget(`${path}.json`, address));
  return () => isReachable() && existsSync(`${path}.json`);
}

/** A connection to a background process. It lasts as long as the process, so until then the pid is that one's. */
export class Contact {
  readonly process: Background;
  /** Resolves once the process has ended, or `close` was called. */
  readonly closed: Promise<void>;
  readonly #socket: Socket;
  readonly #lines: AsyncIterator<string>;

  constructor(found: Background, socket: Socket) {
    this.process = found;
    this.#socket = socket;
    this.#lines = linesOf(socket)[Symbol.asyncIterator]();
    this.closed = new Promise((resolve) => socket.on("close", () => resolve()));
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  /** One question at a time. Undefined if the process ended first. */
  async ask(request: object): Promise<unknown> {
    this.#socket.write(`${JSON.stringify(request)}\n`);
    const ended = this.closed.then(() => undefined);
    const next = await Promise.race([this.#lines.next().catch(() => undefined), ended]);
    if (!next || next.done) return undefined;
    const { result, error } = reply.parse(JSON.parse(next.value));
    if (error) throw new BridgeError("KEEPER_FAILED", `${this.process.title} answered: ${error}`);
    return result;
  }

  /** Resolves once it has ended. One that takes over 15 seconds is killed. */
  async stop(): Promise<void> {
    this.#socket.ref().write("stop\n");
    const hasEnded = this.closed.then(() => true);
    if (!(await within(stopPatienceMs, hasEnded))) process.kill(this.process.pid, "SIGKILL");
    await this.closed;
  }

  /** The connection no longer keeps this process alive. */
  unref(): void {
    this.#socket.unref();
  }

  close(): void {
    this.#socket.destroy();
  }
}

/** Connects to those of this home's background processes that `only` picks. It clears away what killed ones have left. */
export async function reach(home: string, only: (found: Background) => boolean = () => true): Promise<Contact[]> {
  const folder = join(home, "background");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  const contacts = names.map(async (name) => {
    const saved = read(join(folder, name));
    if (!saved || !only(saved)) return [];
    const { address, ...found } = saved;
    try {
      return new Contact(found, await connectLocal(address));
    } catch (error) {
      if (!["ENOENT", "ECONNREFUSED", "ECONNRESET"].some((code) => hasCode(error, code))) throw error;
      forget(join(folder, name), address);
      return [];
    }
  });
  return (await Promise.all(contacts)).flat();
}

export async function findBackground(home: string): Promise<Background[]> {
  const contacts = await reach(home);
  for (const contact of contacts) contact.close();
  return contacts.map((contact) => contact.process);
}

/** Stops this home's background processes, or those that `only` picks, and resolves with them once they have ended. */
export async function stopBackground(home: string, only?: (found: Background) => boolean): Promise<Background[]> {
  const contacts = await reach(home, only);
  await Promise.all(contacts.map((contact) => contact.stop()));
  return contacts.map((contact) => contact.process);
}

function linesOf(socket: Socket): ReturnType<typeof createInterface> {
  const end = (): void => void socket.destroy();
  return createInterface({ input: socket.on("error", end) }).on("error", end);
}

function read(file: string): z.infer<typeof record> | undefined {
  try {
    return record.safeParse(JSON.parse(readIfThere(file) ?? "null")).data;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function forget(file: string, address: string): void {
  rmSync(file, { force: true });
  removeSocket(address);
}
