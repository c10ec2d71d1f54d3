import { readFileSync } from "node:fs";
import { connect, isIP, type Socket } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { connect as connectTls, createSecureContext, type SecureContext, TLSSocket } from "node:tls";
import { BridgeError, messageOf } from "@bridge-harness/core";

export interface MqttBrokerOptions {
  /** `mqtt://host:1883` or `mqtts://host:8883`. It may hold a user and a password. */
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
  dial(): Socket;
}

const invalid = (detail: string) => new BridgeError("INVALID_INPUT", detail);

export function resolveServer(options: MqttBrokerOptions): Server {
  const url = URL.canParse(options.url) ? new URL(options.url) : undefined;
  if (!url?.hostname || !["mqtt:", "mqtts:"].includes(url.protocol)) {
    throw invalid("the MQTT URL is not valid. Write it as mqtt://HOST:PORT or mqtts://HOST:PORT.");
  }
  const prefix = (options.prefix?.trim() || "bridge").replace(/\/+$/, "");
  if (!/^[\w.-]+(\/[\w.-]+){0,7}$/.test(prefix) || prefix.length > 128) {
    throw invalid(
      `the prefix ${JSON.stringify(prefix)} is not a topic. Use up to 128 letters, digits and "_.-", in up to 8 levels.`,
    );
  }
  const secure = url.protocol === "mqtts:";
  const secureContext = secureContextFor(options.tls ?? {}, secure);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || (secure ? 8883 : 1883));
  const password = options.password || percentDecode(url.password) || undefined;
  return {
    address: `${url.protocol}//${url.hostname}:${port}`,
    prefix,
    username: options.user || percentDecode(url.username) || (password && "bridge"),
    password,
    dial: () =>
      (secure
        ? connectTls({ host, port, secureContext, servername: isIP(host) ? undefined : host })
        : connect({ host, port })
      ).setNoDelay(),
  };
}

function secureContextFor(tls: NonNullable<MqttBrokerOptions["tls"]>, secure: boolean): SecureContext | undefined {
  if (!tls.ca && !tls.cert && !tls.key) return undefined;
  if (!secure) throw invalid("TLS files are set, but an mqtt:// URL is not encrypted. Use mqtts://, or unset them.");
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
    `cannot reach ${where} (${error.message || code}). Check that it runs, and the port and scheme (mqtt or mqtts) in BRIDGE_URL.`,
  );
}
