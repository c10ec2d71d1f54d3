import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AGENT_CARD_PATH, AgentCard } from "@a2a-js/sdk";
import { RequestMalformedError } from "@a2a-js/sdk/errors";
import { JsonRpcTransportHandler, ServerCallContext, validateVersion } from "@a2a-js/sdk/server";
import type { Bridge } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";
import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { etag } from "hono/etag";
import { streamSSE } from "hono/streaming";
import * as z from "zod/mini";
import manifest from "../../package.json" with { type: "json" };
import type { Exposure } from "../exposure.ts";
import { type Call, jsonOf, refusal } from "../guard.ts";
import { largestA2aBody } from "../limits.ts";
import type { Desk } from "./desk.ts";
import { type Exchange, Handler } from "./handler.ts";

/** Many clients and proxies give up on a stream that is silent for a minute. */
const keepAliveMs = 15_000;

const envelope = z.looseObject({
  jsonrpc: z.literal("2.0"),
  method: z.string(),
  id: z.optional(z.nullable(z.union([z.string(), z.int()]))),
});

/** A card changes only with an upgrade. It needs the token, so no shared cache may keep it. */
const cardCaching = { "Cache-Control": "private, max-age=300" };

const text = z.nullish(z.string());
/** The SDK takes whatever these hold. It would pass on an object as `[object Object]`, and a `data:` URL as a damaged file. */
const part = z
  .object({
    text,
    url: text,
    raw: z.nullish(z.string().check(z.regex(/^[\w+/=\r\n-]*$/))),
    data: z.optional(z.unknown()),
  })
  .check(z.refine((fields) => Object.values(fields).filter((value) => value != null).length === 1));
const sending = z.object({ message: z.object({ parts: z.array(part).check(z.minLength(1)) }) });

export function agentPath(address: string): string {
  return `/agents/${encodeURIComponent(address).replaceAll("%3A", ":")}/`;
}

/** Each exposed address's card and JSON-RPC endpoint. */
export function a2aRoutes(desk: Desk, exposure: Exposure, bridge: Bridge): Hono<{ Bindings: HttpBindings }> {
  const exposed =
    (respond: (call: Call, exchange: Exchange) => Response | Promise<Response>) =>
    (call: Call): Response | Promise<Response> => {
      const typed = call.req.param("name") ?? "";
      const address = exposure.address(typed);
      if (!address) return refusal(404, `UNKNOWN_RECIPIENT: no agent ${quote(typed)} is exposed here.`);
      const gone = new AbortController();
      call.env.outgoing.once("close", () => gone.abort());
      if (call.env.outgoing.destroyed) gone.abort();
      const card = cardOf(address, new URL(agentPath(address), originOf(call)).href);
      const onResponded = (listener: () => void): void =>
        void call.env.outgoing.once("finish", () => gone.signal.aborted || listener());
      return respond(call, { desk, files: bridge.attachments, address, card, signal: gone.signal, onResponded });
    };
  return new Hono<{ Bindings: HttpBindings }>()
    .get(
      `/agents/:name/${AGENT_CARD_PATH}`,
      etag(),
      exposed((_, { card }) => Response.json(AgentCard.toJSON(card), { headers: cardCaching })),
    )
    .on("POST", ["/agents/:name", "/agents/:name/"], exposed(answer));
}

/** As this caller reaches the gateway, whose `Host` has been checked. */
function originOf({ req }: Call): string {
  const url = new URL(req.url);
  return req.header("X-Forwarded-Proto") === "https" ? `https://${url.host}` : url.origin;
}

function cardOf(address: string, url: string): AgentCard {
  const modes = ["text/plain", "application/json", "*/*"];
  const description = "A coding agent. Say in plain words what you need, and attach the files that it concerns.";
  return AgentCard.fromJSON({
    name: address,
    description,
    version: manifest.version,
    supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: A2A_PROTOCOL_VERSION }],
    capabilities: { streaming: true, pushNotifications: false, extendedAgentCard: false },
    securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
    securityRequirements: [{ schemes: { bearer: { list: [] } } }],
    defaultInputModes: modes,
    defaultOutputModes: modes,
    skills: [{ id: "request", name: "Take a request", description, tags: ["coding"] }],
  });
}

async function answer(call: Call, exchange: Exchange): Promise<Response> {
  const parsed = await jsonOf(call, largestA2aBody);
  if (parsed instanceof Response) return parsed;
  const request = envelope.safeParse(parsed.body).data;
  const reply = (error: unknown): object => ({ jsonrpc: "2.0", id: request?.id ?? null, error });
  const failure = (error: unknown): object => reply(JsonRpcTransportHandler.mapToJSONRPCError(error));
  if (!request) return Response.json(reply({ code: -32600, message: "The body is not one JSON-RPC 2.0 request." }));
  try {
    const version = call.req.header(A2A_VERSION_HEADER) || call.req.query(A2A_VERSION_HEADER);
    // The specification has a patch number ignored.
    const context = new ServerCallContext({ requestedVersion: version?.replace(/^(\d+\.\d+)\.\d+$/, "$1") });
    validateVersion(context.requestedVersion, exchange.card, "JSONRPC");
    if (/^Send(Streaming)?Message$/.test(request.method) && !sending.safeParse(request.params).success) {
      throw new RequestMalformedError("A message needs parts, each with one of text, data, url, and raw in base64.");
    }
    const events = await new JsonRpcTransportHandler(new Handler(exchange)).handle({ params: {}, ...request }, context);
    if (!(Symbol.asyncIterator in events)) return Response.json(events);
    // A request that is refused gets a plain error, and no stream.
    const first = await events.next();
    return streamSSE(call, async (stream) => {
      const send = (event: unknown): Promise<void> => stream.writeSSE({ data: JSON.stringify(event) });
      const keepAlive = setInterval(() => stream.write(": keep-alive\n\n"), keepAliveMs);
      try {
        await send(first.value);
        for await (const event of events) await send(event);
      } catch (error) {
        if (!exchange.signal.aborted) await send(failure(error));
      } finally {
        clearInterval(keepAlive);
      }
    });
  } catch (error) {
    return Response.json(failure(error));
  }
}
