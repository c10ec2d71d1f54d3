// Posts one notification. As a process of its own it has the proxy and the certificates of the environment that named
// the target, whoever runs it, and the memory of its HTTP client is given back.
import { json } from "node:stream/consumers";
import { EnvHttpProxyAgent, request } from "undici";
import * as z from "zod/mini";
import { type Posted, patienceMs, tooSlow } from "./post.ts";

/** A target that asks for longer is tried again then. */
const longestWaitMs = 24 * 60 * 60 * 1000;
const given = z.object({ url: z.string(), headers: z.record(z.string(), z.string()), body: z.string() });

/** Any part of a webhook's URL but its host may be the secret, and so may a proxy's, so no error's text is passed on. */
async function post({ url, ...content }: z.infer<typeof given>): Promise<Posted> {
  const signal = AbortSignal.timeout(patienceMs);
  // The signal alone does not end the wait for a connection.
  const late = new Promise<never>((_, reject) => signal.addEventListener("abort", reject));
  try {
    const dispatcher = new EnvHttpProxyAgent({
      httpProxy: proxyIn("http_proxy"),
      httpsProxy: proxyIn("https_proxy"),
      proxyTunnel: false,
    });
    const { statusCode, headers } = await Promise.race([
      request(url, { method: "POST", ...content, dispatcher }),
      late,
    ]);
    if (statusCode >= 200 && statusCode < 300) return {};
    return { problem: `it answered HTTP ${statusCode}`, waitMs: waitFor(`${headers["retry-after"]}`) };
  } catch (error) {
    const code = error instanceof Error && "code" in error ? ` (${error.code})` : "";
    return { problem: signal.aborted ? tooSlow : `it could not be reached${code}` };
  }
}

/** As for curl, a proxy that is given as `host:port` speaks HTTP. */
function proxyIn(variable: string): string | undefined {
  const proxy = process.env[variable] ?? process.env[variable.toUpperCase()];
  return proxy && !proxy.includes("://") ? `http://${proxy}` : proxy;
}

/** `Retry-After` is a number of seconds, or a date. */
function waitFor(retryAfter: string): number | undefined {
  const ms = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return ms > 0 ? Math.min(ms, longestWaitMs) : undefined;
}

const posted = await post(given.parse(await json(process.stdin)));
process.stdout.write(JSON.stringify(posted), () => process.exit());
