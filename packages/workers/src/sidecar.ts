import { randomUUID } from "node:crypto";
import { isAbsolute, join } from "node:path";
import type { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { type Agent, messageOf } from "@bridge-harness/core";
import type { Headless, McpServerEntry, TurnUpdate } from "@bridge-harness/headless";
import { bridgeHome, createAgent } from "@bridge-harness/kit";
import { hasCode } from "@bridge-harness/system";
import { bridgeTools } from "./bridge-tools.ts";
import { Conversation, type ConversationOptions, readConversation } from "./conversation.ts";
import { jsonLines } from "./json-lines.ts";

export interface SidecarOptions extends Omit<ConversationOptions, "cwd" | "mcpServers" | "tools" | "onUpdate"> {
  readonly input: Readable;
  /** Gets protocol messages and nothing else. */
  readonly output: Writable;
}

interface Session {
  readonly conversation: Conversation;
  readonly cwd: string;
  readonly mcpServers: Record<string, McpServerEntry>;
  turn?: AbortController;
}

/** Serves the Agent Client Protocol. Resolves once the input has ended or `signal` aborted, and no turn is left. */
export async function serveSidecar(backend: Headless, { input, output, ...options }: SidecarOptions): Promise<void> {
  const sessions = new Map<string, Session>();
  const turns = new Set<Promise<unknown>>();
  const agents = new Map<string, Agent>();
  const fileOf = (sessionId: string) => join(bridgeHome(options.env), "sessions", `${sessionId}.json`);

  async function open(sessionId: string, { cwd, mcpServers }: acp.NewSessionRequest): Promise<Session> {
    if (!isAbsolute(cwd)) throw acp.RequestError.invalidParams(undefined, "cwd must be an absolute path");
    const conversation = await Conversation.open(backend, fileOf(sessionId)).catch(asRequestError);
    const session = { conversation, cwd, mcpServers: Object.fromEntries(mcpServers.map(serverEntry)) };
    sessions.set(sessionId, session);
    return session;
  }

  /** A session joins the bridge when its model first calls one of the bridge's tools. */
  function agentOf(sessionId: string, cwd: string): Agent {
    const agent =
      agents.get(sessionId) ?? createAgent({ env: options.env, host: backend.name, conversation: sessionId, cwd });
    agents.set(sessionId, agent);
    return agent;
  }

  function refuseIfBusy(sessionId: string): void {
    if (sessions.get(sessionId)?.turn) throw acp.RequestError.invalidRequest(undefined, "the session is in a turn");
  }

  const { initialize, session: methods } = acp.methods.agent;
  const connection = acp
    .agent({ name: "bridge-harness" })
    .onRequest(initialize, () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentCapabilities: { loadSession: true, promptCapabilities: { embeddedContext: true } },
    }))
    .onRequest(methods.new, async ({ params }) => {
      const sessionId = randomUUID();
      await (await open(sessionId, params)).conversation.save();
      return { sessionId };
    })
    .onRequest(methods.load, async ({ params, client }) => {
      const { sessionId } = params;
      refuseIfBusy(sessionId);
      const known =
        /^[\w-]{1,64}$/.test(sessionId) && (await readConversation(fileOf(sessionId)).catch(asRequestError));
      if (!known) throw acp.RequestError.sessionNotFound(sessionId);
      for (const { prompt, answer } of (await open(sessionId, params)).conversation.recent) {
        for (const update of [chunk("user_message_chunk", prompt), chunk("agent_message_chunk", answer)]) {
          await client.notify(acp.methods.client.session.update, { sessionId, update });
        }
      }
      return {};
    })
    .onRequest(methods.prompt, async ({ params: { sessionId, prompt }, client, signal }) => {
      const session = sessions.get(sessionId);
      if (!session) throw acp.RequestError.sessionNotFound(sessionId);
      refuseIfBusy(sessionId);
      const text = prompt.map(textOf).join("\n");
      const cancel = new AbortController();
      session.turn = cancel;
      const turn = session.conversation.prompt(text, {
        ...options,
        cwd: session.cwd,
        mcpServers: session.mcpServers,
        tools: bridgeTools(() => agentOf(sessionId, session.cwd), options),
        signal: AbortSignal.any([cancel.signal, signal]),
        onUpdate(update) {
          const notification = { sessionId, update: sessionUpdate(update) };
          client.notify(acp.methods.client.session.update, notification).catch((error) => cancel.abort(error));
        },
      });
      turns.add(turn);
      try {
        const { model, usage, stopReason = "end_turn" } = await turn;
        return { stopReason, _meta: { model, usage } };
      } catch (error) {
        return cancel.signal.aborted || signal.aborted ? { stopReason: "cancelled" } : asRequestError(error);
      } finally {
        turns.delete(turn);
        session.turn = undefined;
      }
    })
    .onNotification(methods.cancel, ({ params }) => sessions.get(params.sessionId)?.turn?.abort())
    .connect(jsonLines(input, output));

  output.on("error", (error) => connection.close(error));
  options.signal?.addEventListener("abort", () => connection.close());
  await connection.closed;
  for (const { turn } of sessions.values()) turn?.abort();
  await Promise.allSettled(turns);
  await Promise.all([...agents.values()].map((agent) => agent.close()));
  input.destroy();
}

function asRequestError(error: unknown): never {
  if (hasCode(error, "NOT_AUTHENTICATED")) throw acp.RequestError.authRequired(undefined, messageOf(error));
  if (hasCode(error, "INVALID_INPUT")) throw acp.RequestError.invalidParams(undefined, messageOf(error));
  throw acp.RequestError.internalError(undefined, messageOf(error));
}

function serverEntry(server: acp.McpServer): [string, McpServerEntry] {
  if (!("command" in server)) throw acp.RequestError.invalidParams(undefined, "only stdio MCP servers are supported");
  const env = Object.fromEntries(server.env.map(({ name, value }) => [name, value]));
  return [server.name, { command: server.command, args: server.args, env }];
}

/** A link is passed on as text: whether the file may be read is for the backend's tools to decide. */
function textOf(block: acp.ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return block.uri;
  if (block.type === "resource" && "text" in block.resource) return `${block.resource.uri}:\n${block.resource.text}`;
  throw acp.RequestError.invalidParams(undefined, `a prompt can hold text only, not this ${block.type}`);
}

function chunk(kind: `${"user_message" | "agent_message" | "agent_thought"}_chunk`, text: string): acp.SessionUpdate {
  return { sessionUpdate: kind, content: { type: "text", text } };
}

function sessionUpdate(update: TurnUpdate): acp.SessionUpdate {
  switch (update.type) {
    case "text":
      return chunk("agent_message_chunk", update.text);
    case "thought":
      return chunk("agent_thought_chunk", update.text);
    case "tool-start": {
      const { id, name, input } = update;
      return { sessionUpdate: "tool_call", toolCallId: id, title: name, status: "in_progress", rawInput: input };
    }
    case "tool-end":
      return {
        sessionUpdate: "tool_call_update",
        toolCallId: update.id,
        status: update.failed ? "failed" : "completed",
      };
  }
}
