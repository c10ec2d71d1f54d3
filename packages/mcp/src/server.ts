import { type Agent, type Batch, messageOf } from "@bridge-harness/core";
import { callTool, type ToolContext, tools } from "@bridge-harness/kit";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import type { jsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/types.js";
import manifest from "../package.json" with { type: "json" };
import { ReceiptTransport } from "./transport.ts";

/** Answers a call from the host itself, such as a hook's. The result is its text. */
export type HiddenTool = (
  input: Record<string, unknown>,
  meta: Record<string, unknown>,
) => string | undefined | Promise<string | undefined>;

export interface McpOptions extends Pick<ToolContext, "env" | "longestWaitSeconds"> {
  /**
   * The agent whose tools these are. Only tool calls wait for it. A function is called with the client's name each
   * time that the agent is needed, first when the client has initialized; if it gives nothing, there are no tools.
   */
  readonly agent: Agent | Promise<Agent> | ((client: string) => Agent | Promise<Agent> | undefined);
  /** Calls the `agent` function only for tool calls, so that a client that merely lists the tools joins nothing. */
  readonly lazy?: boolean;
  /** Can be called, and are not listed. */
  readonly hiddenTools?: Readonly<Record<string, HiddenTool>>;
  /** The `_meta` of each listed tool. */
  readonly toolMeta?: Record<string, unknown>;
  /** Runs before each call of a listed tool. If it throws, the call fails with that cause. */
  readonly beforeCall?: (name: string, meta: Record<string, unknown>) => void | Promise<void>;
  /** The host asks its person about each tool that `setup` did not pre-approve, so we need not. */
  readonly hostConfirms?: boolean;
}

/** The SDK checks what a person filled in. Our only form has no fields, and its content is never read. */
const anyForm: jsonSchemaValidator = {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
};

/** Serves the tools on standard input and output. Resolves once the host has gone, and the agent is closed. */
export async function serveMcp(options: McpOptions): Promise<void> {
  const { hiddenTools = {}, toolMeta, env, longestWaitSeconds } = options;
  const server = new Server(
    { name: "bridge-harness", version: manifest.version },
    { capabilities: { tools: {} }, jsonSchemaValidator: anyForm },
  );
  const transport = new ReceiptTransport();
  let latest = typeof options.agent === "function" ? undefined : options.agent;

  function agent(): Agent | Promise<Agent> | undefined {
    if (typeof options.agent === "function") latest = options.agent(server.getClientVersion()?.name ?? "");
    return latest;
  }

  async function elicit(message: string): Promise<boolean> {
    const requestedSchema = { type: "object" as const, properties: {} };
    return (await server.elicitInput({ message, requestedSchema }, { timeout: 300_000 })).action === "accept";
  }

  function confirmer(): ToolContext["confirm"] {
    if (options.hostConfirms) return async () => true;
    return server.getClientCapabilities()?.elicitation ? elicit : undefined;
  }

  /** Mail counts as delivered when the result that holds it has been written, and not if the call was cancelled. */
  function settle(batch: Batch, request: RequestId, signal: AbortSignal): void {
    const release = (): void => {
      transport.forget(request);
      batch.release();
    };
    transport.onceAnswered(request, () => void batch.confirm().catch(report));
    if (signal.aborted) release();
    else signal.addEventListener("abort", release);
  }

  server.oninitialized = () => void (options.lazy || agent());
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: (options.lazy || agent() ? tools : []).map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
      _meta: toolMeta,
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId }) => {
    const { name, arguments: input = {}, _meta: meta = {} } = params;
    try {
      if (Object.hasOwn(hiddenTools, name)) return result([(await hiddenTools[name]?.(input, meta)) ?? ""], false);
      await options.beforeCall?.(name, meta);
      const own = await agent();
      if (!own) return result(["This agent is on the bridge through its own tool. Use that."], true);
      const context = { agent: own, signal, env, longestWaitSeconds, confirm: confirmer() };
      const { text, notices, batch, isError } = await callTool(name, input, context);
      if (batch) settle(batch, requestId, signal);
      return result([text, ...notices], isError);
    } catch (error) {
      return result([messageOf(error)], true);
    }
  });

  await server.connect(transport);
  await transport.hostGone;
  await server.close();
  // An agent that is still a promise was never started, and may never be.
  await (await Promise.race([latest, undefined]))?.close();
}

function result(texts: readonly string[], isError: boolean): CallToolResult {
  return { content: texts.map((text) => ({ type: "text", text })), ...(isError && { isError }) };
}

function report(error: unknown): void {
  console.error(`bridge-harness: ${messageOf(error)}`);
}
