import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { type Agent, type Batch, BridgeError, messageOf } from "@bridge-harness/core";
import { type LocalListener, listenLocal } from "@bridge-harness/system/sockets";
import { call, lineOn, type Outcome } from "./calls.ts";
import { clientPid } from "./plain-client.ts";
import {
  type HostShell,
  living,
  type Resident,
  removeResident,
  residents,
  residentsFolder,
  saveResident,
} from "./residents.ts";

/** How a command knows that it runs in an agent's shell. */
export interface ShellOptions {
  /** The process that starts the agent's shells. Default: this one. An MCP server gives its parent. */
  readonly hostPid?: number;
  /** That process serves many conversations, so a shell is this agent's only if a variable names its conversation. */
  readonly shared?: boolean;
  readonly variables?: HostShell;
  /**
   * For a plain MCP server, whose client is found in place of `hostPid`. Every command of a `host` is its model's. With
   * `any` other client, which may be a program, only one that it runs through a shell is.
   */
  readonly client?: "host" | "any";
}

interface ServerOptions extends ShellOptions {
  readonly env: NodeJS.ProcessEnv;
  /** Why a command may not take this agent's mail, if so. */
  readonly keepsMail?: string;
  /** Serves the agent's tools on a connection, for a host that starts `bridge-harness mcp` as well. */
  readonly serveMcp?: (socket: Socket) => Promise<void>;
}

const open = new Set<Resident>();
const removeAll = (): void => open.forEach(removeResident);

/** Lets commands in an agent's shell act as that agent, through a socket that only its user can open. */
export class ShellServer {
  readonly #agent: Agent;
  readonly #options: ServerOptions;
  readonly #conversations: string[];
  readonly #callers = new Set<Socket>();
  readonly #server = createServer((socket) => void this.#serve(socket));
  readonly #listening: Promise<unknown>;
  #listener: LocalListener | undefined;
  #resident: Resident | undefined;
  /** There is one at most: a second is another program, which must not take this agent's mail. */
  #mcpClient: Socket | undefined;

  constructor(agent: Agent, conversations: Iterable<string>, options: ServerOptions) {
    this.#agent = agent;
    this.#options = options;
    this.#conversations = [...conversations];
    // An agent whose home cannot be written to still works. Its shells are refused, as those of an unknown agent are.
    this.#listening = this.#listen().catch(() => false);
  }

  /** The agent has gone on in another conversation. */
  async add(conversation: string): Promise<void> {
    if (this.#conversations.includes(conversation)) return;
    this.#conversations.push(conversation);
    await Promise.allSettled([this.#listening.then(() => this.#resident && saveResident(this.#resident))]);
  }

  async close(): Promise<void> {
    await this.#listening;
    this.#listener?.close();
    for (const socket of this.#callers) socket.destroy();
    if (this.#resident && open.delete(this.#resident)) removeResident(this.#resident);
    this.#resident = undefined;
    if (open.size === 0) process.off("exit", removeAll);
  }

  async #listen(): Promise<void> {
    const { env, shared = false, variables, client } = this.#options;
    const hostPid = client ? clientPid() : (this.#options.hostPid ?? process.pid);
    if (hostPid === undefined) return;
    const path = join(residentsFolder(env), randomBytes(6).toString("hex"));
    mkdirSync(residentsFolder(env), { recursive: true, mode: 0o700 });
    this.#listener = await listenLocal(this.#server, { path, unref: true });
    const socket = this.#listener.address;
    this.#resident = {
      file: `${path}.json`,
      socket,
      hostPid,
      shared,
      variables,
      client,
      conversations: this.#conversations,
    };
    if (open.size === 0) process.on("exit", removeAll);
    open.add(this.#resident);
    const others = residents(env);
    saveResident(this.#resident);
    await living(others);
  }

  async #serve(socket: Socket): Promise<void> {
    const line = lineOn(socket);
    const gone = new AbortController();
    this.#callers.add(socket);
    socket.on("close", () => gone.abort());
    let unconfirmed: Batch | undefined;
    try {
      const asked = await line.hear();
      if (asked === undefined) return;
      const { serveMcp } = this.#options;
      if (serveMcp && call.safeParse(asked).data?.method === "mcp" && !this.#mcpClient?.readable) {
        this.#mcpClient = socket.unpipe();
        line.say({});
        return await serveMcp(socket);
      }
      const { batch, ...rest } = await this.#carryOut(asked, gone.signal);
      unconfirmed = batch;
      line.say({ ...rest, batch: batch && { id: batch.id, text: batch.text, messages: batch.messages } });
      if (!batch || !(await line.hear())) return;
      unconfirmed = undefined;
      await batch.confirm();
      line.say({});
    } catch (error) {
      const { code, detail } = error instanceof BridgeError ? error : { code: "FAILED", detail: messageOf(error) };
      line.say({ error: { code, detail } });
    } finally {
      unconfirmed?.release();
      this.#callers.delete(socket);
      socket.end();
    }
  }

  async #carryOut(json: unknown, signal: AbortSignal): Promise<Outcome> {
    const agent = this.#agent;
    const { env, keepsMail, client } = this.#options;
    const { data: asked } = call.safeParse(json);
    if (!asked)
      throw new BridgeError("INVALID_INPUT", "the agent's process does not understand this call. Restart it.");
    await agent.ready();
    switch (asked.method) {
      case "who":
        return { self: agent.self, inheritedId: env.BRIDGE_AGENT_ID?.trim() };
      case "rules":
        return { rules: await agent.attachments.denyRules() };
      case "mcp":
        throw new BridgeError("NOT_ALLOWED", "this agent has its tools already. Join as another.");
      case "send":
        return { sent: await agent.send(asked.to, asked.content, { ...asked.options, byModel: client !== undefined }) };
      case "take":
        if (keepsMail) throw new BridgeError("NOT_ALLOWED", keepsMail);
        return { batch: await agent.take({ ...asked.options, signal }) };
      case "ask": {
        const { batch, ...outcome } = await agent.takeAnswer(asked.to, asked.content, { ...asked.options, signal });
        return { asked: outcome, batch };
      }
      case "ask-several": {
        const { batch, asked: several } = await agent.takeAnswers(asked.to, asked.content, {
          ...asked.options,
          signal,
        });
        return { several, batch };
      }
    }
  }
}
