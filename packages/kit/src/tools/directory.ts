import { type Agent, type RosterEntry, roomAddress } from "@bridge-harness/core/internal";
import { duration } from "@bridge-harness/system";
import * as z from "zod/mini";
import { describeOutside } from "../worktrees.ts";
import { firstFew, offset, pageOf } from "./page.ts";
import { defineTool, type Tool } from "./tool.ts";

/** Of a peer's role, or its reason for not waking. One peer must not fill the list. */
const longestNote = 1000;
const longestFolder = 255;
const longestFailure = 160;

export const listAgents: Tool = defineTool({
  name: "list_agents",
  readOnly: true,
  description: "List all agents, their status, and if mail wakes them.",
  input: { offset },
  run: async ({ offset }, { agent }) => roster(await agent.agents(), agent, offset),
});

export const whoami: Tool = defineTool({
  name: "whoami",
  readOnly: true,
  description: "Your name, project and rooms.",
  input: { offset },
  async run({ offset }, { agent }) {
    await agent.ready();
    const { self, connection } = agent;
    const facts = {
      agentId: self.id,
      displayName: self.name,
      project: self.project,
      folder: self.cwd,
      branch: self.branch,
      rooms: [],
      role: self.role,
      canBeWokenByIncomingMessages: self.wakeable,
      reason: self.reason,
      unread: self.unread,
      broker: connection.connected ? connection.broker : connection.problem,
    };
    const quoted = self.rooms.map((room) => JSON.stringify(room));
    const { items, rest } = pageOf(quoted, agent, offset, JSON.stringify(facts).length);
    return `${JSON.stringify({ ...facts, rooms: items.map((room): unknown => JSON.parse(room)) })}${rest}`;
  },
});

export const setName: Tool = defineTool({
  name: "set_name",
  description: "Choose the name others address you by.",
  input: { name: z.string() },
  async run({ name }, { agent }) {
    await agent.setName(name);
    return `You are now ${agent.self.name}.`;
  },
});

export const joinRoom: Tool = defineTool({
  name: "join_room",
  description: "Join or create a room of your project, or repo:NAME of all its worktrees.",
  input: { room: z.string() },
  async run({ room: typed }, { agent }) {
    const room = await agent.joinRoom(typed);
    return `You are in ${room.startsWith("repo:") ? roomAddress(room) : `room:${room}`}.${await describeOutside(agent, room)}`;
  },
});

export const leaveRoom: Tool = defineTool({
  name: "leave_room",
  description: "Leave a room.",
  input: { room: z.string() },
  async run({ room }, { agent }) {
    await agent.leaveRoom(room);
    return `Left. Your rooms: ${firstFew(agent.self.rooms, 20) || "none"}.`;
  },
});

export const whoIsIn: Tool = defineTool({
  name: "who_is_in",
  readOnly: true,
  description: "List a room's members.",
  input: { room: z.string(), offset },
  run: async ({ room, offset }, { agent }) => roster(await agent.whoIsIn(room), agent, offset),
});

export const useBridge: Tool = defineTool({
  name: "use_bridge",
  description: "Leave your project for another. Not needed to send mail.",
  input: { bridge: z.string() },
  async run({ bridge }, { agent }) {
    await agent.useProject(bridge);
    return `You and your rooms are in project ${JSON.stringify(agent.self.project)}.`;
  },
});

/**
 * A JSON array, one agent a line: peers choose their own names and roles, so these stay quoted.
 * The caller comes first, then its project, and then its repository.
 */
function roster(entries: readonly RosterEntry[], agent: Agent, offset: number | undefined): string {
  const { self } = agent;
  const rank = ({ id, project, repository }: RosterEntry): number =>
    id === self.id
      ? 0
      : project.toLowerCase() === self.project.toLowerCase()
        ? 1
        : repository === self.repository
          ? 2
          : 3;
  const lines = entries
    .toSorted((a, b) => rank(a) - rank(b))
    .map(({ id, name, host, project, cwd, branch, role, status, since, unread, wakeable, reason, failure }) => {
      const you = id === self.id || undefined;
      const why = status === "offline" ? undefined : reason?.slice(0, longestNote);
      const about = {
        name,
        you,
        id,
        host,
        project,
        folder: cwd.slice(-longestFolder) || undefined,
        branch: branch?.slice(0, longestFolder),
        role: role?.slice(0, longestNote),
      };
      const time = since === undefined ? undefined : duration(Date.now() - since);
      const lastTurnFailed = failure?.cause.slice(0, longestFailure);
      return JSON.stringify({ ...about, status, for: time, unread, wakeable, reason: why, lastTurnFailed });
    });
  const { items, rest } = pageOf(lines, agent, offset);
  return `[${items.join(",\n")}]${rest}`;
}
