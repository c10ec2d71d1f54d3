import { type Agent, type Batch, messageOf } from "@bridge-harness/core";
import { callTool, type Tool, type ToolContext, type ToolResult, tools } from "@bridge-harness/kit/internal/tools";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import manifest from "../package.json" with { type: "json" };
import { withoutClientArguments } from "./client-arguments.ts";
import { FormValidator } from "./form-validator.ts";
import { instructions } from "./instructions.ts";
import { clientFolder } from "./roots.ts";

/** Answers a call from the host itself, such as a hook's. The result is its text. */
export type HiddenTool = (
  input: Record<string, unknown>,
  meta: Record<string, unknown>,
  cancelled: AbortSignal,
) => string | undefined | Promise<string | undefined>;

export interface McpOptions extends Pick<ToolContext, "env" | "longestWaitSeconds" | "remote"> {
  /**
   * The agent whose tools these are. Only tool calls wait for it. A function is called with the client's name each
   * time that the agent is needed, first when the client has initialized; if it gives nothing, there are no tools.
   * `folder` asks the client, by its MCP roots, which folder it works in.
   */
  readonly agent:
    | Agent
    | Promise<Agent>
    | ((client: string, folder: () => Promise<string>) => Agent | Promise<Agent> | undefined);
  /** Calls the `agent` function only for tool calls, so that a client that merely lists the tools joins nothing. */
  readonly lazy?: boolean;
  /** The agent is not closed with the session. */
  readonly keepsAgent?: boolean;
  /** In place of the whole table. No other can be called. */
  readonly tools?: readonly Tool[];
  /** Can be called, and are not listed. */
  readonly hiddenTools?: Readonly<Record<string, HiddenTool>>;
  /** The `_meta` of each listed tool. */
  readonly toolMeta?: Record<string, unknown>;
  /** Runs before each call of a listed tool. If it throws, the call fails with that cause. */
  readonly beforeCall?: (name: string, meta: Record<string, unknown>) => void | Promise<void>;
  /** The host asks its person about each tool that `setup` did not pre-approve, so we need not. */
  readonly hostConfirms?: boolean;
  /** For a host that can drop a result: gets the mail in each one that was written, and confirms or releases it. */
  readonly handOver?: (batch: Batch) => void;
  /** For a host that abandons calls without cancelling them: a call ends when the signal that this gave it aborts. */
  readonly abandoned?: () => AbortSignal | undefined;
}

/** Any `Transport` of the MCP SDK. It is spelled out, so that our types need no SDK installed. */
interface McpTransport {
  start(): Promise<void>;
  send(message: object): Promise<void>;
  close(): Promise<void>;
}

/**
 * One client's server. An SDK transport's `send` resolves before the bytes have left, so whoever owns the connection
 * reports what became of each response.
 */
export interface McpSession {
  /** The response to this request has been written, so the mail in it is confirmed. */
  written(request: string | number): void;
  /** It never will be: the call ends if it is still waiting, and its mail is put back. */
  lost(request: string | number): void;
  /** Closes the transport and the agent. Mail in responses that were not written stays unread. */
  close(): Promise<void>;
}

/** A tool call whose response has not been written. */
interface OpenCall {
  readonly ended: AbortController;
  batch?: Batch;
}

/** Serves the tools to one client over any MCP transport. It touches neither standard streams nor signals. */
export async function openMcpSession(transport: McpTransport, options: McpOptions): Promise<McpSession> {
  const { hiddenTools = {}, toolMeta, env, longestWaitSeconds, remote } = options;
  const offered = options.tools ?? tools;
  const forms = new FormValidator();
  const server = new Server(
    { name: "bridge-harness", version: manifest.version },
    { capabilities: { tools: {} }, jsonSchemaValidator: forms, instructions: options.tools ? undefined : instructions },
  );
  const calls = new Map<RequestId, OpenCall>();
  let latest = typeof options.agent === "function" ? undefined : options.agent;

  function agent(): Agent | Promise<Agent> | undefined {
    const client = server.getClientVersion()?.name ?? "";
    if (typeof options.agent === "function") latest = options.agent(client, () => clientFolder(server));
    return latest;
  }

  function confirmer(relatedRequestId: RequestId, signal: AbortSignal): ToolContext["confirm"] {
    if (options.hostConfirms) return async () => true;
    if (!server.getClientCapabilities()?.elicitation) return undefined;
    return async (message) => {
      await forms.load();
      const form = { message, requestedSchema: { type: "object" as const, properties: {} } };
      return (await server.elicitInput(form, { relatedRequestId, signal, timeout: 300_000 })).action === "accept";
    };
  }

  function written(request: RequestId): void {
    const batch = calls.get(request)?.batch;
    if (batch && options.handOver) options.handOver(batch);
    else batch?.confirm().catch(report);
    calls.delete(request);
  }

  function lost(request: RequestId): void {
    calls.get(request)?.ended.abort();
    calls.get(request)?.batch?.release();
    calls.delete(request);
  }

  server.oninitialized = () => void (options.lazy || agent());
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: (options.lazy || agent() ? offered : []).map(({ name, description, inputSchema, readOnly }) => ({
      name,
      description,
      inputSchema,
      annotations: readOnly ? { readOnlyHint: true } : undefined,
      _meta: toolMeta,
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal: cancelled, requestId }) => {
    const { name, arguments: input = {}, _meta: meta = {} } = params;
    const call: OpenCall = { ended: new AbortController() };
    const { signal } = call.ended;
    const abandon = (): void => lost(requestId);
    const abandoned = options.abandoned?.();
    abandoned?.addEventListener("abort", abandon);
    calls.set(requestId, call);
    if (cancelled.aborted) lost(requestId);
    else cancelled.addEventListener("abort", () => lost(requestId));
    try {
      if (Object.hasOwn(hiddenTools, name))
        return result([(await hiddenTools[name]?.(input, meta, signal)) ?? ""], false);
      await options.beforeCall?.(name, meta);
      const own = await agent();
      if (!own) return result(["This agent is on the bridge through its own tool. Use that."], true);
      const context = { agent: own, signal, env, longestWaitSeconds, remote, confirm: confirmer(requestId, signal) };
      const { text, notices, image, batch, isError } = await callTool(
        name,
        withoutClientArguments(input),
        context,
        offered,
      );
      if (signal.aborted) batch?.release();
      else call.batch = batch;
      return result([text, ...notices], isError, image);
    } catch (error) {
      return result([messageOf(error)], true);
    } finally {
      abandoned?.removeEventListener("abort", abandon);
    }
  });

  await server.connect(transport);
  return {
    written,
    lost,
    async close() {
      await server.close();
      for (const request of calls.keys()) lost(request);
      if (options.keepsAgent) return;
      // An agent that is still a promise was never started, and may never be.
      await (await Promise.race([latest, undefined]))?.close();
    },
  };
}

function result(texts: readonly string[], isError: boolean, image?: ToolResult["image"]): CallToolResult {
  const content: CallToolResult["content"] = texts.map((text) => ({ type: "text", text }));
  if (image) content.push({ type: "image", ...image });
  return { content, ...(isError && { isError }) };
}

function report(error: unknown): void {
  console.error(`bridge-harness: ${messageOf(error)}`);
}
