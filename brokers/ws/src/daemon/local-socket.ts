import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { Socket } from "node:net";
import { dirname, join } from "node:path";
import { hasCode } from "@bridge-harness/core";
import type { WebSocket } from "ws";
import { brokerFiles } from "../files.ts";
import { acceptClients } from "./handshake.ts";

/** macOS has room for 104 bytes. */
const longestSocketPath = 100;

/** The listener for this machine: a socket in a folder that only this user can enter. */
export class LocalSocket {
  readonly #home: string;
  readonly #server: Server;
  #path: string | undefined;

  constructor(home: string, onRequest: RequestListener, onClient: (socket: WebSocket, raw: Socket) => void) {
    this.#home = home;
    this.#server = createServer(onRequest);
    acceptClients(
      this.#server,
      () => undefined,
      (socket, request) => onClient(socket, request.socket),
    );
  }

  /** False once a cleaner of temporary files, or a person, has deleted what clients find it by. */
  get isReachable(): boolean {
    return this.#path !== undefined && existsSync(this.#path) && existsSync(brokerFiles(this.#home).address);
  }

  /** Only the holder of the lock may call this. It can be called again. */
  async listen(): Promise<void> {
    this.close();
    const near = join(this.#home, "run", "broker.sock");
    const fits = Buffer.byteLength(near) <= longestSocketPath;
    const socket = fits ? near : join(mkdtempSync("/tmp/bridge-harness-"), "broker.sock");
    mkdirSync(dirname(socket), { recursive: true, mode: 0o700 });
    chmodSync(dirname(socket), 0o700);
    rmSync(socket, { force: true });
    this.#path = socket;
    await once(this.#server.listen(socket), "listening");
    chmodSync(socket, 0o600);
    const address = `${JSON.stringify({ pid: process.pid, socket })}\n`;
    writeFileSync(brokerFiles(this.#home).address, address, { mode: 0o600 });
  }

  /** Connections that are open stay open. */
  close(): void {
    if (!this.#path) return;
    this.#server.close();
    rmSync(brokerFiles(this.#home).address, { force: true });
    rmSync(this.#path, { force: true });
    removeIfEmpty(dirname(this.#path));
    this.#path = undefined;
  }
}

/** A person may keep files of their own in the socket's folder, or have made it a link or a mount. */
function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!["ENOTEMPTY", "ENOENT", "ENOTDIR", "EBUSY"].some((code) => hasCode(error, code))) throw error;
  }
}
