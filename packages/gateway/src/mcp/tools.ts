import { type Agent, BridgeError, type Message } from "@bridge-harness/core";
import { refuseUnknown, type Tool, type ToolContext, tools } from "@bridge-harness/kit/internal";
import { hasCode, quote } from "@bridge-harness/system";
import { type Exposure, notExposed } from "../exposure.ts";
import type { Callers } from "./callers.ts";

type Input = Readonly<Record<string, unknown>>;

interface Offer {
  readonly description: string;
  /** The only arguments that it takes. One that the tool gains later stays closed to callers until it is listed. */
  readonly takes: readonly string[];
  run(input: Input, context: ToolContext, original: Tool): ReturnType<Tool["run"]>;
}

/** All that a caller can do. No other tool exists for it. */
export function callerTools(exposure: Exposure, callers: Callers): Tool[] {
  const reachable = (): ReturnType<Exposure["agents"]> => exposure.agents((entry) => callers.includes(entry));

  /** An agent that is not exposed can still be given the one reply that it asked for. */
  async function recipient(agent: Agent, to: unknown, repliedTo?: Message): Promise<string> {
    if (typeof to !== "string") throw new BridgeError("INVALID_INPUT", '"to" must be a name from list_agents.');
    if (/^\s*(?:[*#]|(?:room|repo)\s*:)/i.test(to)) throw notExposed(to);
    const [entry] = exposure.matching(to, await reachable());
    if (entry) return `id:${entry.id}`;
    if (repliedTo?.expectsReply && [repliedTo.from.name, `id:${repliedTo.from.id}`].includes(to.trim().toLowerCase())) {
      const [delivery] = await agent.deliveries([repliedTo]);
      if (delivery?.state !== "answered") return `id:${repliedTo.from.id}`;
    }
    throw notExposed(to);
  }

  const offers: Record<string, Offer> = {
    send: {
      description: "Message an agent. An idle one wakes by itself. Get its answer, or why there is none, with read.",
      takes: ["to", "message", "reply_to", "wake", "expect_reply", "data"],
      async run(input, context, send) {
        const repliedTo = input.reply_to ? await ownMessage(context.agent, input.reply_to) : undefined;
        return send.run({ ...input, to: await recipient(context.agent, input.to, repliedTo) }, context);
      },
    },
    read: {
      description: "Get your unread mail. Nothing wakes you, so wait for it here. With id or sent, look back instead.",
      takes: ["wait", "id", "attachment", "offset", "sent"],
      async run(input, context, read) {
        if (input.id) await ownMessage(context.agent, input.id);
        return read.run(input, context);
      },
    },
    ask: {
      description: "Send one agent a question and wait for its answer. Get a late answer with read.",
      takes: ["to", "message", "wait"],
      run: async (input, context, ask) => ask.run({ ...input, to: await recipient(context.agent, input.to) }, context),
    },
    list_agents: {
      description: "List the agents that you can reach, with their status and whether mail wakes them.",
      takes: [],
      async run(_, { agent }) {
        await agent.ready();
        const lines = (await reachable()).map(({ id, name, role, status, wakeable }) =>
          JSON.stringify({ name, you: id === agent.self.id || undefined, role: role?.slice(0, 200), status, wakeable }),
        );
        return `[${lines.join(",\n")}]`;
      },
    },
    whoami: {
      description: "Your name on the bridge.",
      takes: [],
      async run(_, { agent }) {
        await agent.ready();
        const { id, name, unread } = agent.self;
        return JSON.stringify({ agentId: id, displayName: name, canBeWokenByIncomingMessages: false, unread });
      },
    },
  };
  return tools.flatMap((tool) => {
    const offer = offers[tool.name];
    return offer ? narrowed(tool, offer) : [];
  });
}

function narrowed(tool: Tool, { description, takes, run }: Offer): Tool {
  const listed = <T>(all: Readonly<Record<string, T>>): Record<string, T> =>
    Object.fromEntries(Object.entries(all).filter(([key]) => takes.includes(key)));
  const properties = listed(tool.inputSchema.properties);
  if (properties.to) properties.to = { type: "string", description: "A name from list_agents" };
  if (properties.wake) properties.wake = { type: "boolean", description: "false: leave it for their next turn" };
  return {
    ...tool,
    description,
    inputSchema: { ...tool.inputSchema, properties },
    async run(input, context) {
      const given = { ...(typeof input === "object" && input) };
      refuseUnknown(tool.name, takes, given);
      return run(listed(given), context, tool);
    },
  };
}

/** A message from or to this caller. Another's gives the same error as one that does not exist. */
async function ownMessage(agent: Agent, id: unknown): Promise<Message> {
  await agent.ready();
  const message = await agent.message(String(id)).catch((error: unknown) => {
    if (!hasCode(error, "UNKNOWN_MESSAGE")) throw error;
  });
  const me = agent.self.id;
  if (message && (message.from.id === me || (message.to.type === "agent" && message.to.id === me))) return message;
  throw new BridgeError("UNKNOWN_MESSAGE", `no message ${quote(String(id))} is from you or to you. Check the id.`);
}
