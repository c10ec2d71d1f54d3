import type { Message, RosterEntry } from "@bridge-harness/core";
import type { Party, View } from "../../src/protocol.ts";
import { count, excerpt, listed, ownerOf } from "../format.ts";
import { type Addressing, edit, lastSent } from "../state/drafts.ts";
import { agents, agentsById, isMe, isPerson, overview, roomsOf } from "../state/live.ts";
import type { Timeline } from "../state/timeline.ts";
import { linkTo, place, projectKey, senderOf } from "../state/view.ts";
import { Composer, focusComposer } from "./composer.tsx";
import { InterruptButton, StopButton, WakeSwitch } from "./controls.tsx";
import { Elsewhere } from "./elsewhere.tsx";
import { MessageList } from "./message-list.tsx";
import { Limit, Steps } from "./steps.tsx";

export function Conversation({ timeline }: { timeline: Timeline }) {
  const agent = agentOf(timeline.route);
  return (
    <main>
      <Heading timeline={timeline} />
      {agent && <Limit agent={agent} />}
      {agent && !isPerson(agent) && !agent.origin && <Steps key={agent.id} agent={agent} />}
      {timeline.route.search && <Elsewhere search={timeline.route.search} />}
      <MessageList key={linkTo(timeline.route)} timeline={timeline} onReply={reply} />
      <Composer place={place.value} suggested={suggestion(timeline)} />
    </main>
  );
}

const agentOf = ({ agents: ids }: View): RosterEntry | undefined =>
  ids.length === 1 ? agentsById.value.get(ids[0] ?? "") : undefined;

function reply(message: Message): void {
  edit(place.value, { ...replyTo(message), quoted: excerpt(message) });
  focusComposer();
}

/** A room is answered in the room. Following up on one's own message, or the bridge's, goes to the one who got it. */
function replyTo(message: Message): Addressing {
  const { id, from, to, kind } = message;
  const party = to.type === "room" || isMe(from.id) || kind === "notice" ? to : senderOf(message);
  return { replyTo: id, to: party.type === "agent" && isMe(party.id) ? undefined : party };
}

/** Whom a draft that is begun in this view is for. A view with no recipient of its own goes on with the last one. */
function suggestion(timeline: Timeline): Addressing {
  const { project, room, agents: ids, thread } = timeline.route;
  const last = lastSent.value[place.value];
  if (thread) return last ?? suggestionInThread(timeline);
  if (project) return { to: { type: "room", project, room: room ?? "lobby" } };
  const [id, ...others] = ids.filter((each) => !isMe(each));
  if (id && others.length === 0) return { to: { type: "agent", id, name: nameOf(id, timeline) } };
  return last && !last.replyTo ? last : {};
}

/** The message that the thread was opened at if that is to or from the person, and otherwise the first. */
function suggestionInThread({ route, messages, byId }: Timeline): Addressing {
  const opened = byId.value.get(route.at ?? "");
  const isOwn = opened?.to.type === "agent" && (isMe(opened.to.id) || isMe(opened.from.id));
  const subject = isOwn && opened.kind !== "notice" ? opened : messages.value[0];
  return subject && overview.value ? replyTo(subject) : {};
}

/** An agent that has left the roster goes by the name in its messages. */
function nameOf(id: string, { messages }: Timeline): string {
  const named = messages.value.flatMap(({ from, to }) => (to.type === "agent" ? [from, to] : [from]));
  return (agentsById.value.get(id) ?? named.findLast((party) => party.id === id))?.name ?? (isMe(id) ? "You" : id);
}

function titleOf(timeline: Timeline): string {
  const { project, room, agents: ids, thread } = timeline.route;
  if (thread) return "Thread";
  return room ? `#${room}` : (project ?? (ids.map((id) => nameOf(id, timeline)).join(" ↔ ") || "All messages"));
}

function describe(agent: RosterEntry): string {
  const { id, host, status, role, branch, origin, project, cwd, paused, reason } = agent;
  if (isPerson(agent)) return `${isMe(id) ? "You. Your" : "A person. Their"} mail waits for bridge-harness read.`;
  const wakes = paused ? "paused" : reason ? `no wakes: ${reason}` : "wakeable";
  return listed(origin && ownerOf(origin), host, status, role, branch, wakes, cwd || project);
}

function membersOf({ project = "", room }: View): RosterEntry[] {
  const isIt = (party: Extract<Party, { type: "room" }>) =>
    projectKey(party.project) === projectKey(project) && (!room || party.room === room);
  return agents.value.filter((agent) => roomsOf(agent).some(isIt));
}

function Heading({ timeline }: { timeline: Timeline }) {
  const { project, room, search } = timeline.route;
  const agent = agentOf(timeline.route);
  const steered = agent && !isPerson(agent) && !agent.origin ? agent : undefined;
  const spawned = agent && overview.value?.spawned.find(({ id, stoppable }) => id === agent.id && stoppable);
  const members = project && overview.value && count(membersOf(timeline.route).length, "member");
  return (
    <header class="heading">
      <h2>{titleOf(timeline)}</h2>
      <p>{listed(search && `matching “${search}”`, agent && describe(agent), room && project, members)}</p>
      {steered?.status === "busy" && <InterruptButton agent={steered} />}
      {steered && <WakeSwitch agent={steered} />}
      {spawned && <StopButton agent={spawned} />}
    </header>
  );
}
