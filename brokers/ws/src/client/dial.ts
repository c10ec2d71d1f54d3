import { text } from "node:stream/consumers";
import { BridgeError } from "@bridge-harness/core";
import { type ClientOptions, WebSocket } from "ws";
import { failure, largestFrame, parse, wireVersion } from "../protocol.ts";
import { Channel } from "./channel.ts";

/** Rejects with the socket's own error if nothing answers, and with the daemon's if it refuses. */
export function dial(base: string, where: string, options: ClientOptions): Promise<Channel> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(`${base}/v${wireVersion}`, {
      handshakeTimeout: 5000,
      maxPayload: 8 * largestFrame,
      perMessageDeflate: false,
      ...options,
    });
    socket.on("error", reject);
    socket.once("open", () => resolve(new Channel(socket, where)));
    socket.once("unexpected-response", async (request, response) => {
      const refusal = parse(failure, await text(response).catch(String));
      const status = response.statusCode ?? 0;
      const code = refusal?.code ?? (status >= 500 ? "BROKER_UNREACHABLE" : "BROKER_REFUSED");
      reject(new BridgeError(code, `${where} ${refusal?.detail ?? `answered with HTTP ${status}. Is it a broker?`}`));
      request.destroy();
    });
  });
}
