import { hostname, networkInterfaces } from "node:os";
import { foreignCause, isSecret } from "@bridge-harness/system/http";
import type { HttpBindings } from "@hono/node-server";
import type { Context, MiddlewareHandler } from "hono";
import { mebibyte } from "./limits.ts";

export type Call = Context<{ Bindings: HttpBindings }>;

/** In JSON-RPC's form, which clients of both protocols show. The code is one that neither gives a meaning. */
export function refusal(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }, { status, headers });
}

export function inUrl(host: string): string {
  return host.includes(":") && !host.startsWith("[") ? `[${host}]` : host;
}

/** The names by which a listener on `host` can be reached. */
export function namesOf(host: string): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((all = []) => all.map(({ address }) => address));
  const own = ["0.0.0.0", "::"].includes(host) ? [host, hostname(), ...addresses] : [host];
  return ["127.0.0.1", "localhost", "::1", ...own].map(inUrl);
}

/** Every request passes this before any of its body is read. */
export function guard(
  names: readonly string[],
  token: string,
  requestsPerMinute: number,
): MiddlewareHandler<{ Bindings: HttpBindings }> {
  let minute = { endsAt: 0, requests: 0 };
  return async ({ env: { incoming } }, next) => {
    const cause = foreignCause(incoming, names);
    if (cause) {
      const remedy = cause === "Host" ? "Start it with --allow-host NAME" : "It serves no web pages";
      return refusal(403, `NOT_ALLOWED: the request's ${cause} is not the gateway's. ${remedy}.`);
    }
    const [, given = ""] = /^Bearer +(.+)$/i.exec(incoming.headers.authorization ?? "") ?? [];
    if (!isSecret(given, token)) {
      const remedy = "Send the gateway's token as `Authorization: Bearer TOKEN`";
      return refusal(401, `UNAUTHORIZED: the token is ${given ? "wrong" : "missing"}. ${remedy}.`, {
        "WWW-Authenticate": `Bearer realm="bridge-harness"${given ? ', error="invalid_token"' : ""}`,
      });
    }
    const now = performance.now();
    if (now >= minute.endsAt) minute = { endsAt: now + 60_000, requests: 0 };
    if (++minute.requests <= requestsPerMinute) return next();
    const seconds = `${Math.ceil((minute.endsAt - now) / 1000)}`;
    const limit = `the limit is ${requestsPerMinute} requests a minute (--rate)`;
    return refusal(429, `RATE_LIMITED: ${limit}. Try again in ${seconds} s.`, { "Retry-After": seconds });
  };
}

/** The request's JSON, or the response that says why there is none. A body past the limit is not waited for. */
export async function jsonOf(
  { env: { incoming } }: Call,
  mostBytes: number,
): Promise<{ readonly body: unknown } | Response> {
  const limit = `the limit on a request's body is ${mostBytes / mebibyte} MiB`;
  const tooLarge = (): Response => refusal(413, `BODY_TOO_LARGE: ${limit}. Send less at once.`);
  if (Number(incoming.headers["content-length"]) > mostBytes) return tooLarge();
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > mostBytes) return tooLarge();
  }
  try {
    return { body: JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))) };
  } catch {
    const error = { code: -32700, message: "INVALID_INPUT: the body is not JSON." };
    return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 400 });
  }
}
