import { readFile } from "node:fs/promises";
import { unescape as unescapeUrl } from "node:querystring";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { connect, credsAuthenticator, errors, type NatsConnection } from "@nats-io/transport-node";
import { ensureLocalServer } from "./local-server.ts";
import type { NatsBrokerOptions } from "./options.ts";

export interface Dialled {
  readonly nats: NatsConnection;
  /** The servers, without their secrets. */
  readonly where: string;
}

export async function dial(options: NatsBrokerOptions): Promise<Dialled> {
  const urls = [options.url ?? []].flat().flatMap((list) => list.match(/[^,\s]+/g) ?? []);
  if (urls.length > 0) return dialServers(urls.map(parseUrl), options);
  if (!options.local) throw refused("no NATS server was named. Give a `url`, or `local` to have one started.");
  const { port, token } = await ensureLocalServer(options.local.home, options.local.env ?? process.env);
  return dialServers([new URL(`nats://127.0.0.1:${port}`)], { token });
}

async function dialServers(urls: readonly URL[], options: NatsBrokerOptions): Promise<Dialled> {
  const where = urls.map(({ protocol, host }) => `${protocol}//${host}`).join(", ");
  const { ca, cert, key } = options.tls ?? {};
  if (!cert !== !key) throw refused("a client certificate needs both BRIDGE_TLS_CERT and BRIDGE_TLS_KEY.");
  const tls = {
    ca: await readSetting("BRIDGE_TLS_CA", ca),
    cert: await readSetting("BRIDGE_TLS_CERT", cert),
    key: await readSetting("BRIDGE_TLS_KEY", key),
  };
  const login = await loginOf(urls, options);
  try {
    const nats = await connect({
      ...login,
      ...((ca || cert || urls.some(({ protocol }) => protocol === "tls:")) && { tls }),
      servers: urls.map(({ host }) => host),
      name: "bridge-harness",
      reconnect: false,
      ignoreClusterUpdates: true,
      noAsyncTraces: true,
      timeout: 4000,
      pingInterval: 4000,
      maxPingOut: 2,
    });
    return { nats, where };
  } catch (error) {
    throw explain(error, where, Object.values(login).some(Boolean));
  }
}

function parseUrl(text: string): URL {
  const full = text.includes("://") ? text : `nats://${text}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  // The text is not repeated: it may hold a password.
  if (!url?.hostname) throw refused("the NATS URL is malformed. Write it as nats://HOST:PORT or tls://HOST:PORT.");
  if (url.protocol === "nats:" || url.protocol === "tls:") return url;
  throw refused(`NATS does not speak ${url.protocol}//. Use nats:// or tls://.`);
}

async function loginOf(urls: readonly URL[], options: NatsBrokerOptions) {
  // As in other NATS clients, a URL holds `user:password@` or `token@`.
  const url = urls.find(({ username }) => username);
  const [first, second] = [url?.username, url?.password].map((part) => part && unescapeUrl(part));
  const secret = options.password || options.token;
  const user = options.user || (second || options.password ? first : undefined);
  const credentials = await readSetting("BRIDGE_NATS_CREDS", options.credentialsFile);
  if (credentials !== undefined) {
    if (secret || user || url) throw refused("BRIDGE_NATS_CREDS conflicts with a token, user or password. Unset one.");
    if (!credentials.includes("NKEY SEED")) throw refused(`${options.credentialsFile} is not a NATS credentials file.`);
    return { authenticator: credsAuthenticator(Buffer.from(credentials)) };
  }
  if (user) return { user, pass: secret || second };
  if (options.password) throw refused("BRIDGE_PASSWORD is set without BRIDGE_USER. Set both, or use BRIDGE_TOKEN.");
  return { token: options.token || first };
}

async function readSetting(variable: string, path: string | undefined): Promise<string | undefined> {
  if (!path) return undefined;
  // Someone who pasted the key itself must not find it in a log.
  if (path.includes("-----BEGIN")) throw refused(`${variable} takes the path of a file, not its contents.`);
  return readFile(path, "utf8").catch((error: unknown) => {
    throw refused(`the file in ${variable} cannot be read: ${messageOf(error)}.`);
  });
}

function explain(error: unknown, where: string, hasLogin: boolean): BridgeError {
  // The client has no words for a socket that the other end closes before the greeting.
  const cause = messageOf(error).replace(/.*node provided an undefined error.*/, "it closed the connection");
  if (error instanceof errors.AuthorizationError || error instanceof errors.UserAuthenticationExpiredError) {
    const remedy = "BRIDGE_TOKEN, or BRIDGE_USER and BRIDGE_PASSWORD, or BRIDGE_NATS_CREDS";
    return hasLogin
      ? refused(`NATS at ${where} refused the credentials (${cause}). Check ${remedy}.`)
      : refused(`NATS at ${where} needs credentials (${cause}). Set ${remedy}.`);
  }
  // A connection that is cut during the handshake mentions TLS too, and is worth another try.
  if (/certificate|\btls\b|\bssl\b|\bpem\b/i.test(cause) && !/disconnected before|ECONNRESET|EPIPE/.test(cause)) {
    const remedy = "Check the URL's scheme and host, BRIDGE_TLS_CA, and BRIDGE_TLS_CERT if the server asks for one";
    return refused(`TLS with NATS at ${where} failed: ${cause.trim()}. ${remedy}.`);
  }
  return new BridgeError("BROKER_UNREACHABLE", `cannot reach NATS at ${where}: ${cause}. Check that it is running.`);
}

function refused(detail: string): BridgeError {
  return new BridgeError("BROKER_REFUSED", detail);
}
