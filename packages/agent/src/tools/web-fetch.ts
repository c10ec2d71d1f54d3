import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import { messageOf } from "@bridge-harness/core";
import * as z from "zod/mini";
import { isPublicAddress } from "./addresses.ts";
import { readDocument } from "./documents.ts";
import { type AgentTool, type CallContext, defineTool } from "./tool.ts";

const mostBytes = 5_000_000;
const mostRedirects = 5;
const pageCharacters = 25_000;
const deadlineMs = 30_000;

export function webFetchTool(privateHosts: readonly string[] = []): AgentTool {
  return defineTool({
    name: "web_fetch",
    ruleName: "WebFetch",
    description: "Fetch a public web page, image or PDF. `offset` is the character of a long page to start at.",
    input: z.object({ url: z.string(), offset: z.optional(z.int().check(z.minimum(0))) }),
    prepare({ url: typed, offset = 0 }) {
      const url = URL.parse(typed);
      if (!url || !/^https?:$/.test(url.protocol)) throw new Error("Give an http or https URL.");
      const host = url.hostname.replace(/\.$/, "");
      return {
        question: `Fetch from ${host}?`,
        detail: url.href,
        needs: [{ tool: "WebFetch", subject: host, effect: "look" }],
        async run(context) {
          const signal = AbortSignal.any([context.signal, AbortSignal.timeout(deadlineMs)]);
          const text = await fetchText(url, privateHosts, { ...context, signal });
          const end = offset + pageCharacters;
          return text.slice(offset, end) + (text.length > end ? `\n[More from offset ${end}, of ${text.length}.]` : "");
        },
      };
    },
  });
}

async function fetchText(
  url: URL,
  privateHosts: readonly string[],
  context: CallContext,
  redirects = 0,
): Promise<string> {
  const { Agent, fetch } = await import("undici");
  const dispatcher = new Agent({ connect: { lookup: await checkedLookup(url, privateHosts) } });
  try {
    const response = await fetch(url, { dispatcher, redirect: "manual", signal: context.signal });
    const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
    if (location) {
      const next = new URL(location, url);
      // Each host is the person's to allow.
      if (next.hostname !== url.hostname) return `This redirects to another host. To follow it, fetch ${next.href}`;
      if (redirects === mostRedirects) throw new Error(`It redirects more than ${mostRedirects} times.`);
      return await fetchText(next, privateHosts, context, redirects + 1);
    }
    if (!response.ok) throw new Error(`${url.host} answered with HTTP ${response.status}.`);
    return await textOf(await bytesOf(response.body), response.headers.get("content-type") ?? "", url, context);
  } catch (error) {
    // `fetch` says only "fetch failed", and keeps the reason as its cause.
    throw error instanceof TypeError && error.cause ? new Error(`${url.host}: ${messageOf(error.cause)}`) : error;
  } finally {
    await dispatcher.destroy();
  }
}

/** Resolves the host once. The connection is made to the addresses that were checked, whatever DNS says next. */
async function checkedLookup(url: URL, privateHosts: readonly string[]): Promise<LookupFunction> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const addresses = isIP(host) ? [{ address: host, family: isIP(host) }] : await lookup(host, { all: true });
  const listed = privateHosts.some((entry) => [url.host, url.hostname].includes(entry.trim().toLowerCase()));
  if (!listed && !addresses.every(({ address }) => isPublicAddress(address))) {
    throw new Error(`${url.host} is a private address, which is not fetched.`);
  }
  return (_, { all }, done) => done(null, all ? addresses : (addresses[0]?.address ?? ""), addresses[0]?.family);
}

/** Counts what a compressed answer unpacks to. */
async function bytesOf(body: AsyncIterable<Uint8Array> | null): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > mostBytes) throw new Error(`The answer is over the limit of ${mostBytes} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function textOf(bytes: Buffer, type: string, url: URL, { show }: CallContext): Promise<string> {
  if (!/^text\/|html/i.test(type)) return readDocument(url.pathname, bytes, show);
  const text = new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]).decode(bytes);
  if (!/html/i.test(type)) return text;
  const { convert } = await import("html-to-text");
  const headings = ["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({
    selector,
    options: { uppercase: false },
  }));
  const selectors = [{ selector: "img", format: "skip" }, { selector: "table", format: "dataTable" }, ...headings];
  return convert(text, { wordwrap: false, selectors, limits: { maxDepth: 100 } });
}
