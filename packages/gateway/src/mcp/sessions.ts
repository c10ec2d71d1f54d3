import { randomUUID } from "node:crypto";
import { type Agent, BridgeError } from "@bridge-harness/core";
import type { Tool } from "@bridge-harness/kit";
import { type McpSession, openMcpSession } from "@bridge-harness/mcp";
import { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CancelledNotificationSchema, isInitializeRequest, isJSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import { type Call, jsonOf, refusal } from "../guard.ts";
import { type GatewayLimits, largestMcpBody } from "../limits.ts";
import { plainName, report } from "../site.ts";
import type { Callers, Seat } from "./callers.ts";

/** One client, from its `initialize` until it ends the session or abandons it. */
class Session {
  readonly id = randomUUID();
  readonly #transport = new Transport({ sessionIdGenerator: () => this.id });
  readonly #server: Promise<McpSession>;
  readonly #expiry: NodeJS.Timeout;
  #seat: Seat | undefined;
  #responses = 0;

  constructor(join: () => Seat, tools: readonly Tool[], isNamed: boolean, idleMs: number, end: () => void) {
    const agent = (): Agent => {
      this.#seat ??= join();
      return this.#seat.agent;
    };
    // Nobody could address a client with no name before it speaks, so a mere health check leaves no agent.
    this.#server = openMcpSession(this.#transport, { agent, tools, remote: true, lazy: !isNamed });
    this.#expiry = setTimeout(() => this.isIdle && end(), Math.min(idleMs, 2 ** 31 - 1));
  }

  get isIdle(): boolean {
    return this.#responses === 0;
  }

  async serve({ req, env: { outgoing } }: Call, body: unknown): Promise<Response> {
    const messages = [body].flat();
    const server = await this.#server;
    // Its `close` has been and gone, and so nothing would put back the mail that it took.
    if (outgoing.destroyed) return refusal(400, "CLOSED: the client has gone.");
    let requests = messages.filter(isJSONRPCRequest).map(({ id }) => id);
    this.#responses++;
    outgoing.once("finish", () => {
      for (const request of requests.splice(0)) server.written(request);
    });
    outgoing.once("close", () => {
      for (const request of requests) server.lost(request);
      this.#responses--;
      this.#expiry.refresh();
    });
    const response = await this.#transport.handleRequest(req.raw, { parsedBody: body });
    if (!response.ok) requests = [];
    // A cancelled call gets no response, and the SDK would leave its stream open.
    for (const message of messages) {
      const cancelled = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
      if (cancelled !== undefined) this.#transport.closeSSEStream(cancelled);
    }
    return response;
  }

  /** Closing the transport ends the calls that are waiting. The agent may be another session's too. */
  async close(): Promise<void> {
    clearTimeout(this.#expiry);
    await this.#transport.close();
    await this.#seat?.leave();
  }
}

/** The `/mcp` endpoint. */
export class Sessions {
  readonly #callers: Callers;
  readonly #tools: readonly Tool[];
  readonly #limits: GatewayLimits;
  /** The one that was used last comes last. */
  readonly #open = new Map<string, Session>();
  readonly #closing = new Set<Promise<unknown>>();

  constructor(callers: Callers, tools: readonly Tool[], limits: GatewayLimits) {
    this.#callers = callers;
    this.#tools = tools;
    this.#limits = limits;
  }

  async handle(call: Call): Promise<Response> {
    const { method } = call.req;
    const parsed = method === "POST" ? await jsonOf(call, largestMcpBody) : { body: undefined };
    if (parsed instanceof Response) return parsed;
    const id = call.req.header("Mcp-Session-Id");
    if (!id && !isInitializeRequest(parsed.body)) {
      return refusal(400, "INVALID_INPUT: there is no Mcp-Session-Id. Begin with an initialize request.");
    }
    const session = id ? this.#open.get(id) : this.#begin(call.req.query("name") || undefined);
    if (!session) return refusal(404, "UNKNOWN_SESSION: this session has ended. Initialize a new one.");
    this.#open.delete(session.id);
    this.#open.set(session.id, session);
    const response = await session.serve(call, parsed.body);
    if (response.ok ? method === "DELETE" : !id) await this.#end(session);
    return response;
  }

  async close(): Promise<void> {
    for (const session of this.#open.values()) void this.#end(session);
    await Promise.all(this.#closing);
  }

  #begin(typed: string | undefined): Session {
    const name = typed && plainName("the caller's name", typed);
    if (name === "a2a") throw new BridgeError("INVALID_INPUT", 'A2A callers have the name "a2a". Choose another.');
    const { sessions, idleSeconds } = this.#limits;
    if (this.#open.size >= sessions) {
      const idle = [...this.#open.values()].find(({ isIdle }) => isIdle);
      const cause = `the limit is ${sessions} sessions (--sessions), and all are in use`;
      if (!idle) throw new BridgeError("TOO_MANY_SESSIONS", `${cause}. Try again when one has ended.`);
      void this.#end(idle);
    }
    const end = (): void => void this.#end(session);
    const session = new Session(() => this.#callers.join(name), this.#tools, !!name, idleSeconds * 1000, end);
    return session;
  }

  async #end(session: Session): Promise<void> {
    if (!this.#open.delete(session.id)) return;
    const closing = session.close().catch(report);
    this.#closing.add(closing);
    await closing;
    this.#closing.delete(closing);
  }
}
