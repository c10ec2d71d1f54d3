import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer, type Server, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A TCP port on 127.0.0.1, or the path of a Unix socket or a Windows pipe. */
export type Address = number | string;

const socketFolder = process.platform === "win32" ? "\\\\.\\pipe" : tmpdir();

/** Stands between a client and its server, as a network does. */
export class Relay {
  readonly #target: Address;
  readonly #server: Server = createServer({ noDelay: true }, (client) => this.#accept(client));
  readonly #sockets = new Set<Socket>();
  /** What a stall keeps back, the end of a connection included. */
  #held: (() => void)[] | undefined;

  constructor(target: Address) {
    this.#target = target;
  }

  async listen(): Promise<Address> {
    if (typeof this.#target === "number") this.#server.listen(0, "127.0.0.1");
    else this.#server.listen(join(socketFolder, `${randomUUID().slice(0, 8)}.sock`));
    await once(this.#server, "listening");
    const address = this.#server.address();
    if (address === null) throw new Error("The relay is not listening.");
    return typeof address === "string" ? address : address.port;
  }

  /** Passes nothing on in either direction, and closes nothing. */
  stall(): void {
    this.#held ??= [];
  }

  /** Delivers what was kept back, late. */
  resume(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const step of held) step();
  }

  cut(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async close(): Promise<void> {
    this.cut();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  #accept(client: Socket): void {
    const target = this.#target;
    const server =
      typeof target === "number" ? connect({ host: "127.0.0.1", port: target, noDelay: true }) : connect(target);
    this.#forward(client, server);
    this.#forward(server, client);
  }

  #forward(from: Socket, to: Socket): void {
    const pass = (step: () => void) => (this.#held ? this.#held.push(step) : step());
    this.#sockets.add(from);
    from.on("data", (bytes) => pass(() => to.write(bytes)));
    from.on("error", () => from.destroy());
    from.on("close", () => pass(() => to.end()));
  }
}
