import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import type { Socket } from "node:net";
import { BridgeError, messageOf } from "@bridge-harness/core";
import type { WebSocket } from "ws";
import { digestOf } from "../passes.ts";
import { acceptClients, type Refusal } from "./handshake.ts";
import type { Spaces } from "./spaces.ts";

export interface NetworkOptions {
  readonly host: string;
  /** 0 takes a free one. */
  readonly port: number;
  readonly token: string;
  /** PEM. */
  readonly tls?: { readonly cert: Buffer | string; readonly key: Buffer | string };
}

const mostStrangers = 64;
const strangerPatienceMs = 5000;

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
const peerOf = (socket: Socket): string => `${socket.remoteAddress} ${socket.remotePort}`;

/** The listener for other machines. Until a connection has shown the token it can send only HTTP headers. */
export async function listenOnNetwork(
  { host, port, token, tls }: NetworkOptions,
  onClient: (socket: WebSocket, raw: Socket) => void,
  spaces: Spaces,
): Promise<{ readonly url: string; close(): void }> {
  if (token === "") throw new BridgeError("INVALID_INPUT", "a network listener needs a token.");
  const expected = digest(`Bearer ${encodeURIComponent(token)}`);
  const isMain = (authorization: string): boolean => timingSafeEqual(digest(authorization), expected);
  // By address, since TLS wraps the socket that `connection` reports in another.
  const strangers = new Map<string, Socket>();

  function check({ headers }: http.IncomingMessage): Refusal | undefined {
    const refuse = (status: number, detail: string): Refusal => ({ status, code: "BROKER_REFUSED", detail });
    if (headers.origin !== undefined) return refuse(403, "does not serve web pages: the request has an Origin.");
    if (!headers.authorization) return refuse(401, "needs a token. Set BRIDGE_TOKEN.");
    if (isMain(headers.authorization) || spaces.spaceFor(digestOf(headers.authorization))) return undefined;
    return refuse(401, "refused the token. Check BRIDGE_TOKEN.");
  }

  function admit(socket: Socket): void {
    const peer = peerOf(socket);
    // The oldest makes room: refusing the newest would let idle strangers lock everyone out.
    for (const [oldest, stranger] of strangers) {
      if (strangers.size < mostStrangers) break;
      strangers.delete(oldest);
      stranger.destroy();
    }
    strangers.set(peer, socket);
    const deadline = setTimeout(() => strangers.get(peer) === socket && socket.destroy(), strangerPatienceMs);
    socket.once("close", () => {
      clearTimeout(deadline);
      if (strangers.get(peer) === socket) strangers.delete(peer);
    });
  }

  try {
    const server = tls ? https.createServer(tls) : http.createServer();
    server.on("connection", admit);
    server.on("request", (_request, response) => response.writeHead(426, { connection: "close" }).end());
    acceptClients(server, check, (socket, request) => {
      strangers.delete(peerOf(request.socket));
      const { authorization = "" } = request.headers;
      if (isMain(authorization)) onClient(socket, request.socket);
      else spaces.admit(digestOf(authorization), socket, request.socket);
    });
    await once(server.listen(port, host), "listening");
    const address = server.address();
    const bound = typeof address === "object" ? address?.port : port;
    return {
      url: `${tls ? "wss" : "ws"}://${host.includes(":") ? `[${host}]` : host}:${bound}`,
      close: () => {
        server.close();
        for (const stranger of strangers.values()) stranger.destroy();
      },
    };
  } catch (error) {
    const what = tls ? " with this certificate and key" : "";
    throw new BridgeError("CANNOT_LISTEN", `cannot listen on ${host}:${port}${what}: ${messageOf(error)}`);
  }
}
