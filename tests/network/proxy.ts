import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Sandbox } from "@bridge-harness/testing";

/** The network between two machines: a loopback port that forwards to another, and can fail. */
export interface Network {
  readonly port: number;
  /** Everything that has crossed it. */
  traffic(): Buffer;
  /** How many connections were tried while it was cut or stalled. */
  turnedAway(): number;
  /** Resets every connection, and turns new ones away. */
  cut(): void;
  /** Stops reading every connection, new ones too, and closes none. */
  stall(): void;
  /** New connections work again. Stalled ones stay dead, as when a router has forgotten them, unless `thaw` is set. */
  heal(options?: { thaw?: boolean }): void;
}

export async function startNetwork(sandbox: Sandbox, serverPort: number): Promise<Network> {
  const sockets = new Set<Socket>();
  const chunks: Buffer[] = [];
  let state: "up" | "cut" | "stalled" = "up";
  let turnedAway = 0;

  function forward(from: Socket, to: Socket) {
    sockets.add(from);
    from.on("data", (chunk) => {
      chunks.push(chunk);
      to.write(chunk);
    });
    from.on("error", () => from.destroy());
    from.on("close", () => from.isPaused() || to.end());
    if (state === "stalled") from.pause();
  }
  const proxy = createServer({ noDelay: true }, (client) => {
    if (state !== "up") turnedAway++;
    if (state === "cut") return client.destroy();
    const server = connect({ host: "127.0.0.1", port: serverPort, noDelay: true });
    forward(client, server);
    forward(server, client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  function cut() {
    state = "cut";
    for (const socket of sockets) socket.destroy();
  }
  sandbox.defer(() => {
    cut();
    proxy.close();
  });
  return {
    port: (proxy.address() as AddressInfo).port,
    traffic: () => Buffer.concat(chunks),
    turnedAway: () => turnedAway,
    cut,
    stall() {
      state = "stalled";
      for (const socket of sockets) socket.pause();
    },
    heal({ thaw = false } = {}) {
      state = "up";
      if (thaw) for (const socket of sockets) socket.resume();
    },
  };
}
