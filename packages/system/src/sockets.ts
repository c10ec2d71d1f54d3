// Every agent loads this file, and so does a hook that runs for each tool call: it imports nothing but Node.
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer, type Server, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";

export interface LocalListener {
  /** What {@link connectLocal} takes. On Windows it holds secrets, so keep it where only this user can read. */
  readonly address: string;
  /** False once a cleaner of temporary files, or a person, has deleted the socket. */
  isReachable(): boolean;
  /** Connections that are open stay open. */
  close(): void;
}

export interface ListenOptions {
  /** Where the socket should be, in a folder of ours. A path that is too long, or none, gives a temporary one. */
  readonly path?: string;
  /** Listening does not keep the process alive. */
  readonly unref?: boolean;
}

/** macOS has room for 104 bytes. */
const longestPath = 100;
const temporaryPrefix = "bridge-socket-";
const pipePrefix = "\\\\.\\pipe\\";
const secretLength = 32;
const greetingPatienceMs = 10_000;

/** Has a `net` or `http` server answer this user's processes on this machine, and nobody else's. */
export function listenLocal(server: Server, options: ListenOptions = {}): Promise<LocalListener> {
  return process.platform === "win32" ? listenOnPipe(server, options) : listenOnFile(server, options);
}

/**
 * Rejects with `ENOENT`, `ECONNREFUSED` or `ECONNRESET` if the listener has gone. `signal` also ends the connection.
 */
export async function connectLocal(address: string, signal?: AbortSignal): Promise<Socket> {
  const [path = "", password, countersign] = address.startsWith(pipePrefix) ? address.split("#") : [address];
  const socket = connect({ path, signal });
  await once(socket, "connect");
  if (!password || !countersign) return socket;
  socket.write(password);
  if (await greetsWith(socket, countersign)) return socket;
  throw Object.assign(new Error(`${path} is no longer ours`), { code: "ECONNRESET" });
}

/** Removes what a listener that was killed has left behind. */
export function removeSocket(address: string): void {
  if (address.startsWith(pipePrefix)) return;
  const isTemporary = basename(address) === "socket" && basename(dirname(address)).startsWith(temporaryPrefix);
  rmSync(isTemporary ? dirname(address) : address, { recursive: isTemporary, force: true });
}

async function listenOnFile(server: Server, { path, unref }: ListenOptions): Promise<LocalListener> {
  const address = path && Buffer.byteLength(path) <= longestPath ? path : temporaryPath();
  mkdirSync(dirname(address), { recursive: true, mode: 0o700 });
  chmodSync(dirname(address), 0o700);
  rmSync(address, { force: true });
  await once(server.listen(address), "listening");
  chmodSync(address, 0o600);
  if (unref) server.unref();
  return {
    address,
    isReachable: () => existsSync(address),
    close() {
      server.close();
      removeSocket(address);
    },
  };
}

function temporaryPath(): string {
  const fits = Buffer.byteLength(join(tmpdir(), `${temporaryPrefix}XXXXXX`, "socket")) <= longestPath;
  return join(mkdtempSync(join(fits ? tmpdir() : "/tmp", temporaryPrefix)), "socket");
}

/**
 * Any user can list the pipes, open one, and take the name of one that has closed. So the client gives a password and
 * the listener a countersign, both from the address. An impostor learns only the password of a listener that is gone.
 */
async function listenOnPipe(server: Server, { unref }: ListenOptions): Promise<LocalListener> {
  const random = () => crypto.randomUUID().replaceAll("-", "");
  const [path, password, countersign] = [`${pipePrefix}bridge-harness-${random()}`, random(), random()];
  const gate = createServer(async (socket) => {
    if (!(await greetsWith(socket, password))) return;
    socket.write(countersign);
    server.emit("connection", socket);
  });
  await once(gate.listen(path), "listening");
  if (unref) gate.unref();
  return { address: [path, password, countersign].join("#"), isReachable: () => true, close: () => void gate.close() };
}

/** Reads the secret and no further. A socket that says anything else, or nothing, is destroyed. */
function greetsWith(socket: Socket, secret: string): Promise<boolean> {
  return new Promise((resolve) => {
    const refuse = (): void => {
      socket.destroy();
      resolve(false);
    };
    const timer = setTimeout(refuse, greetingPatienceMs).unref();
    const read = (): void => {
      const heard: Buffer | null = socket.read(secretLength);
      if (heard === null) return;
      // Every byte is compared, so that the time taken tells nothing.
      const difference = Buffer.from(secret).reduce((sum, byte, at) => sum | (byte ^ (heard[at] ?? 0)), 0);
      if (difference === 0) {
        clearTimeout(timer);
        socket.off("readable", read);
        resolve(true);
      } else refuse();
    };
    socket.on("readable", read).on("error", refuse).on("close", refuse);
  });
}
