import { readFileSync } from "node:fs";
import { connect, isIP, type Socket } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { Duplex } from "node:stream";
import { connect as connectTls, createSecureContext, type SecureContext, TLSSocket } from "node:tls";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { createWebSocketStream, WebSocket } from "ws";

export interface MqttBrokerOptions {
  /**
   * `mqtt://host:1883`, `mqtts://host:8883`, or over WebSocket `mqtt+ws://host:80/mqtt` and `mqtt+wss://host:443/mqtt`.
   * It may hold a user and a password.
   */
  readonly url: string;
  /** `bridge` when only a password is given. */
  readonly user?: string;
  readonly password?: string;
  /** Paths of PEM files: the authority to trust instead of the system's, and a client certificate with its key. */
  readonly tls?: { readonly ca?: string; readonly cert?: string; readonly key?: string };
  /** Every topic starts with it, so teams with different prefixes share nothing. The default is `bridge`. */
  readonly prefix?: string;
}

/** Where the server is and how to log in. */
export interface Server {
  /** Holds no secret. */
  readonly address: string;
  readonly prefix: string;
  readonly username: string | undefined;
  readonly password: string | undefined;
  /** `stream` carries the MQTT packets. It is the socket itself, or a WebSocket on it. */
  dial(): { socket: Socket; stream: Duplex };
}

const schemes = new Map([
  ["mqtt:", { port: 1883, secure: false, webSocket: false }],
  ["mqtts:", { port: 8883, secure: true, webSocket: false }],
  ["mqtt+ws:", { port: 80, secure: false, webSocket: true }],
  ["mqtt+wss:", { port: 443, secure: true, webSocket: true }],
]);

const invalid = (detail: string) => new BridgeError("INVALID_INPUT", detail);

export function resolveServer(options: MqttBrokerOptions): Server {
  const url = URL.canParse(options.url) ? new URL(options.url) : undefined;
  const scheme = url && schemes.get(url.protocol);
  if (!url?.hostname || !scheme) {
    throw invalid("the MQTT URL is not valid. Write it as mqtt://HOST:PORT, or with mqtts, mqtt+ws or mqtt+wss.");
  }
  const prefix = (options.prefix?.trim() || "bridge").replace(/\/+$/, "");
  if (!/^[\w.-]+(\/[\w.-]+){0,7}$/.test(prefix) || prefix.length > 128) {
    throw invalid(
      `the prefix ${JSON.stringify(prefix)} is not a topic. Use up to 128 letters, digits and "_.-", in up to 8 levels.`,
    );
  }
  const { secure, webSocket } = scheme;
  const secureContext = secureContextFor(options.tls ?? {}, url.protocol);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || scheme.port);
  const path = webSocket ? url.pathname || "/mqtt" : "";
  const password = options.password || percentDecode(url.password) || undefined;
  return {
    address: `${url.protocol}//${url.hostname}:${port}${path}`,
    prefix,
    username: options.user || percentDecode(url.username) || (password && "bridge"),
    password,
    dial() {
      const servername = isIP(host) ? undefined : host;
      const socket = secure ? connectTls({ host, port, secureContext, servername }) : connect({ host, port });
      socket.setNoDelay();
      if (!webSocket) return { socket, stream: socket };
      const target = `${secure ? "wss" : "ws"}://${url.hostname}:${port}${path}${url.search}`;
      const options = { createConnection: () => socket, perMessageDeflate: false };
      return { socket, stream: createWebSocketStream(new WebSocket(target, "mqtt", options)) };
    },
  };
}

function secureContextFor(tls: NonNullable<MqttBrokerOptions["tls"]>, protocol: string): SecureContext | undefined {
  if (!tls.ca && !tls.cert && !tls.key) return undefined;
  if (!schemes.get(protocol)?.secure) {
    throw invalid(
      `TLS files are set, but an ${protocol}// URL is not encrypted. Use ${protocol.replace(":", "s:")}//, or unset them.`,
    );
  }
  if (!tls.cert !== !tls.key) {
    throw invalid("a client certificate and its key go together. Set both BRIDGE_TLS_CERT and BRIDGE_TLS_KEY.");
  }
  const files = { ca: readPem("CA", tls.ca), cert: readPem("CERT", tls.cert), key: readPem("KEY", tls.key) };
  try {
    return createSecureContext(files);
  } catch (error) {
    throw invalid(`the TLS files cannot be used: ${messageOf(error)}. Check BRIDGE_TLS_CERT and BRIDGE_TLS_KEY.`);
  }
}

function readPem(kind: string, path: string | undefined): Buffer | undefined {
  try {
    return path ? readFileSync(path) : undefined;
  } catch (error) {
    // Someone who gave the key itself instead of its path must not find it in a log.
    const cause = path?.includes("-----") ? "it holds PEM text" : messageOf(error);
    throw invalid(`BRIDGE_TLS_${kind} cannot be read: ${cause}. Set it to the path of a PEM file.`);
  }
}

// Reason codes of MQTT 5.
const badLogin = new Set([133, 134, 135, 138, 140]);
const tryLater = new Set([136, 137, 151, 159]);

/** Why a connection could not be made, and whether trying again may help. */
export function explainFailure(server: Server, socket: Socket, error: Error): BridgeError {
  const where = `the MQTT server at ${server.address}`;
  const refused = (detail: string) => new BridgeError("BROKER_REFUSED", detail);
  const code = "code" in error ? error.code : undefined;
  if (socket instanceof TLSSocket && socket.authorizationError) {
    return refused(
      `the certificate of ${where} is not trusted: ${error.message}. Set BRIDGE_TLS_CA to its authority's file, and use a host name that it lists.`,
    );
  }
  if (typeof code === "string" && code.startsWith("ERR_SSL_")) {
    return refused(
      `TLS with ${where} failed (${code}). Check that this port speaks TLS, and BRIDGE_TLS_CERT if it wants a client certificate.`,
    );
  }
  if (typeof code === "number" && badLogin.has(code)) {
    const what = server.password ? "refused the user or password" : "wants a user and password";
    return refused(`${where} ${what}. Set BRIDGE_USER, and BRIDGE_PASSWORD or BRIDGE_TOKEN.`);
  }
  if (typeof code === "number" && !tryLater.has(code)) {
    return refused(`${where} did not accept an MQTT 5 connection (${error.message}). Check BRIDGE_URL and its log.`);
  }
  return new BridgeError(
    "BROKER_UNREACHABLE",
    `cannot reach ${where} (${error.message || code}). Check that it runs, and the port and scheme (mqtt, mqtts, mqtt+ws or mqtt+wss) in BRIDGE_URL.`,
  );
}
