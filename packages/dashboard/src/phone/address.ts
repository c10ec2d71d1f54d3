import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { createSecureContext } from "node:tls";
import { isLoopback, type KeptDashboard } from "@bridge-harness/connect/internal";
import { BridgeError, messageOf, quote } from "@bridge-harness/system";

export interface Wish {
  readonly url: string;
  /** Default: loopback. */
  readonly listen?: Pick<KeptDashboard, "host" | "port">;
  readonly tls?: KeptDashboard["tls"];
}

const tunnelPort = 3889;

/** Refuses whatever would put the page on a network in the clear, or would not work in a browser. */
export function addressOf({ url: typed, listen, tls }: Wish): KeptDashboard {
  const url = URL.parse(typed.includes("://") ? typed.trim() : `https://${typed.trim()}`);
  if (url?.protocol !== "https:")
    throw invalid("the address must start with https://, as the page is never served without TLS");
  if (url.href !== `${url.origin}/`) throw invalid(`the address must be only a host and a port, such as ${url.origin}`);
  const { host, port } = listen ?? { host: "127.0.0.1", port: tls ? Number(url.port || 443) : tunnelPort };
  if (port === 0) throw invalid("--listen needs a port that stays the same, and so not 0");
  if (!tls && !isLoopback(host)) {
    throw invalid(
      `on ${quote(host)}, the page would cross the network in the clear. Give --tls-cert and --tls-key, or listen on 127.0.0.1 behind a tunnel`,
    );
  }
  if (tls) checkCertificate(readCertificate(tls).cert, url.hostname.replace(/^\[|\]$/g, ""));
  return { origin: url.origin, host, port, tls };
}

export function readCertificate(paths: NonNullable<KeptDashboard["tls"]>): { cert: Buffer; key: Buffer } {
  try {
    const pair = { cert: readFileSync(paths.cert), key: readFileSync(paths.key) };
    createSecureContext(pair);
    return pair;
  } catch (error) {
    throw invalid(`this certificate and key cannot be used: ${messageOf(error)}`);
  }
}

function checkCertificate(pem: Buffer, host: string): void {
  const certificate = new X509Certificate(pem);
  if (Date.parse(certificate.validTo) < Date.now()) throw invalid(`the certificate expired on ${certificate.validTo}`);
  if (isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host)) return;
  throw invalid(`the certificate is for ${quote(certificate.subjectAltName ?? certificate.subject)}, not for ${host}`);
}

function invalid(cause: string): BridgeError {
  return new BridgeError("INVALID_INPUT", `${cause}.`);
}
