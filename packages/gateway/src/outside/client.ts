import { AGENT_CARD_PATH } from "@a2a-js/sdk";
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "@a2a-js/sdk/client";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";
import { largestA2aBody, mebibyte } from "../limits.ts";

export interface Endpoint {
  /** Of the agent, or of its card. */
  readonly url: string;
  readonly token?: string;
}

const cardPatienceMs = 15_000;

/** Reads the agent's card, and gives a client that calls no other origin. */
export async function connectTo({ url, token }: Endpoint): Promise<Client> {
  const { origin, pathname, search } = new URL(url);
  const card = pathname.endsWith(".json")
    ? url
    : `${origin}${pathname.replace(/\/*$/, "/")}${AGENT_CARD_PATH}${search}`;
  const fetchImpl = confinedFetch(origin, token);
  const resolver = new DefaultAgentCardResolver({
    fetchImpl: (input, init) => fetchImpl(input, { ...init, signal: AbortSignal.timeout(cardPatienceMs) }),
  });
  const found = await resolver.resolve(card, card);
  const offered = Array.isArray(found?.supportedInterfaces) ? found.supportedInterfaces : [];
  const current = offered.filter(({ protocolVersion }) => /^1\b/.test(protocolVersion));
  const own = current.filter((each) => URL.parse(each.url)?.origin === origin);
  if (!current[0]) throw new Error("its card offers no A2A 1.0 interface");
  if (!own[0]) throw new Error(`its card points to ${current[0].url}, which is not ${origin}. Add it by that address`);
  const transports = [new JsonRpcTransportFactory({ fetchImpl }), new RestTransportFactory({ fetchImpl })];
  return new ClientFactory({ transports }).createFromAgentCard({ ...found, supportedInterfaces: own });
}

/** The token goes only to `origin`: no redirect is followed. A response may be no larger than a request to us. */
function confinedFetch(origin: string, token: string | undefined): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, { ...init, redirect: "manual" });
    if (new URL(request.url).origin !== origin) throw new Error(`${request.url} is not at ${origin}`);
    if (token) request.headers.set("Authorization", `Bearer ${token}`);
    const response = await fetch(request);
    const { status } = response;
    const isRedirect = status >= 300 && status < 400;
    if (isRedirect || status === 401 || status === 403) {
      await response.body?.cancel();
      const why = isRedirect
        ? "a redirect, which is not followed"
        : token
          ? "it refused the token"
          : "it needs a token";
      throw new Error(`HTTP ${status}: ${why}`);
    }
    let bytes = 0;
    const counted = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        bytes += chunk.length;
        if (bytes <= largestA2aBody) return stream.enqueue(chunk);
        throw new BridgeError("BODY_TOO_LARGE", `its response is over the limit of ${largestA2aBody / mebibyte} MiB.`);
      },
    });
    return new Response(response.body?.pipeThrough(counted), response);
  };
}

/** Short, printable and without the token, which a server may echo. `fetch` keeps the real cause inside its error. */
export function causeOf(error: unknown, { token }: Endpoint): string {
  const inner = error instanceof TypeError && error.cause ? ` (${messageOf(error.cause)})` : "";
  const text = `${messageOf(error)}${inner}`;
  return printable((token ? text.replaceAll(token, "[token]") : text).slice(0, 1000));
}

/** Connects, or says why the agent cannot be used. */
export function reachAgent(endpoint: Endpoint): ReturnType<typeof connectTo> {
  return connectTo(endpoint).catch((error: unknown) => {
    throw new BridgeError("A2A_UNREACHABLE", `cannot use the agent at ${endpoint.url}: ${causeOf(error, endpoint)}.`);
  });
}
