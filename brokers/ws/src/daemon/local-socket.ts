import { existsSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { Socket } from "node:net";
import { join } from "node:path";
import { hasCode } from "@bridge-harness/system";
import { type LocalListener, listenLocal } from "@bridge-harness/system/sockets";
import type { WebSocket } from "ws";
import { brokerFiles } from "../files.ts";
import { acceptClients } from "./handshake.ts";

/** The listener for this machine: a socket that only this user can use. */
export class LocalSocket {
  readonly #home: string;
  readonly #server: Server;
  #listener: LocalListener | undefined;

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
    return this.#listener?.isReachable() === true && existsSync(brokerFiles(this.#home).address);
  }

  /** Only the holder of the lock may call this. It can be called again. */
  async listen(): Promise<void> {
    this.close();
    this.#listener = await listenLocal(this.#server, { path: join(this.#home, "run", "broker.sock") });
    const address = `${JSON.stringify({ pid: process.pid, socket: this.#listener.address })}\n`;
    writeFileSync(brokerFiles(this.#home).address, address, { mode: 0o600 });
  }

  /** Connections that are open stay open. */
  close(): void {
    if (!this.#listener) return;
    rmSync(brokerFiles(this.#home).address, { force: true });
    this.#listener.close();
    removeIfEmpty(join(this.#home, "run"));
    this.#listener = undefined;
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
