import type { Agent, RosterEntry } from "@bridge-harness/core";
import * as z from "zod/mini";
import { defineTool, type Tool } from "./tool.ts";

export const listAgents: Tool = defineTool({
  name: "list_agents",
  description: "List the agents of all projects, with their status and whether mail wakes them.",
  input: {},
  run: async (_input, { agent }) => roster(await agent.agents(), agent),
});

export const whoami: Tool = defineTool({
  name: "whoami",
  description: "Your name, project and rooms on the bridge.",
  input: {},
  async run(_input, { agent }) {
    await agent.ready();
    const { self, connection } = agent;
    return JSON.stringify({
      agentId: self.id,
      displayName: self.name,
      project: self.project,
      rooms: self.rooms,
      role: self.role,
      canBeWokenByIncomingMessages: self.wakeable,
      reason: self.reason,
      unread: self.unread,
      broker: connection.connected ? connection.broker : connection.problem,
    });
  },
});

export const setName: Tool = defineTool({
  name: "set_name",
  description: "Choose the name that others address you by. Your id keeps working.",
  input: { name: z.string() },
  async run({ name }, { agent }) {
    await agent.setName(name);
    return `You are now ${agent.self.name}.`;
  },
});

export const joinRoom: Tool = defineTool({
  name: "join_room",
  description: "Join or create a room in your project, to get what is sent to room:NAME.",
  input: { room: z.string() },
  run: async ({ room }, { agent }) => `You are in room:${await agent.joinRoom(room)}.`,
});

export const leaveRoom: Tool = defineTool({
  name: "leave_room",
  description: "Leave a room.",
  input: { room: z.string() },
  async run({ room }, { agent }) {
    await agent.leaveRoom(room);
    return `Left. Your rooms: ${agent.self.rooms.join(", ") || "none"}.`;
  },
});

export const whoIsIn: Tool = defineTool({
  name: "who_is_in",
  description: "List a room's members.",
  input: { room: z.string() },
  run: async ({ room }, { agent }) => roster(await agent.whoIsIn(room), agent),
});

export const useBridge: Tool = defineTool({
  name: "use_bridge",
  description: "Move, with your rooms, to another project. Direct messages reach every project anyway.",
  input: { bridge: z.string() },
  async run({ bridge }, { agent }) {
    await agent.useProject(bridge);
    return `You and your rooms are in project ${JSON.stringify(agent.self.project)}.`;
  },
});

/** A JSON array, one agent a line: peers choose their own names and roles, so these stay quoted. */
function roster(entries: readonly RosterEntry[], agent: Agent): string {
  const lines: string[] = [];
  let room = agent.limits.handOverCharacters;
  for (const { id, name, host, project, role, status, unread, wakeable, reason } of entries) {
    const you = id === agent.self.id || undefined;
    const why = status === "offline" ? undefined : reason;
    const line = JSON.stringify({ name, you, id, host, project, role, status, unread, wakeable, reason: why });
    room -= line.length + 2;
    if (room > 100) lines.push(line);
  }
  const left = entries.length - lines.length;
  return `[${lines.join(",\n")}]${left > 0 ? `\n${left} more are not shown.` : ""}`;
}
