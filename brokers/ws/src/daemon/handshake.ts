import { type IncomingMessage, type Server, STATUS_CODES } from "node:http";
import { type WebSocket, WebSocketServer } from "ws";
import { type Failure, largestFrame, wireVersion } from "../protocol.ts";
import { upgradeRemedy } from "./connection.ts";

export interface Refusal extends Failure {
  readonly status: number;
}

/** Turns the server's upgrade requests into WebSockets, unless `check` or the version refuses them. */
export function acceptClients(
  server: Server,
  check: (request: IncomingMessage) => Refusal | undefined,
  onClient: (socket: WebSocket, request: IncomingMessage) => void,
): void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: largestFrame, clientTracking: false });
  server.on("upgrade", (request, socket, head) => {
    const refusal = check(request) ?? checkVersion(request.url ?? "");
    if (!refusal) return sockets.handleUpgrade(request, socket, head, onClient);
    const { status, ...failure } = refusal;
    const body = JSON.stringify(failure);
    const headers = `Connection: close\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}`;
    socket.on("error", () => socket.destroy());
    socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`, () => socket.destroy());
  });
}

function checkVersion(path: string): Refusal | undefined {
  const version = Number(/\/v(\d+)$/.exec(path)?.[1]);
  if (version === wireVersion) return undefined;
  if (!version) return { status: 404, code: "BROKER_REFUSED", detail: `serves clients at /v${wireVersion}.` };
  const detail =
    version > wireVersion
      ? `speaks version ${wireVersion} and is older than this client. ${upgradeRemedy}`
      : "is newer than this program. Install the newer bridge-harness here, run `bridge-harness upgrade`, and restart this.";
  return { status: 426, code: "UNSUPPORTED_VERSION", detail };
}
