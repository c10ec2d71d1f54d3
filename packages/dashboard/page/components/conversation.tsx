import type { Message, RosterEntry } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import type { Party, View } from "../../src/protocol.ts";
import { count } from "../format.ts";
import { agents, agentsById, overview, timeline } from "../state/live.ts";
import { place, projectKey, view } from "../state/view.ts";
import { Composer } from "./composer.tsx";
import { StopButton, WakeSwitch } from "./controls.tsx";
import { MessageList } from "./message-list.tsx";

export function Conversation() {
  const reply = useSignal<{ readonly at: string; readonly message: Message } | undefined>(undefined);
  const answering = reply.value?.at === place() ? reply.value.message : undefined;
  return (
    <main>
      <Heading view={view.value} />
      <MessageList timeline={timeline.value} onReply={(message) => (reply.value = { at: place(), message })} />
      <Composer
        key={place()}
        suggested={addressee(view.value)}
        answering={answering}
        onAnswered={() => (reply.value = undefined)}
      />
    </main>
  );
}

/** An agent that has left the roster goes by the name in its messages. */
function nameOf(id: string): string {
  const named = timeline.value.messages.value.flatMap(({ from, to }) => (to.type === "agent" ? [from, to] : [from]));
  return (agentsById.value.get(id) ?? named.findLast((party) => party.id === id))?.name ?? id;
}

function addressee({ project, room, agents: ids }: View): Party | undefined {
  if (project) return { type: "room", project, room: room ?? "lobby" };
  const [id, ...others] = ids.filter((each) => agentsById.value.get(each)?.host !== "human");
  return id && others.length === 0 ? { type: "agent", id, name: nameOf(id) } : undefined;
}

function titleOf({ project, room, agents: ids, thread }: View): string {
  if (thread) return "Thread";
  return room ? `#${room}` : (project ?? (ids.map(nameOf).join(" ↔ ") || "All messages"));
}

function describe({ host, status, role, project, cwd, paused, reason }: RosterEntry): string {
  if (host === "human") return "A person. Their mail waits for bridge-harness read.";
  const wakes = paused ? "paused" : reason ? `no wakes: ${reason}` : "wakeable";
  return [host, status, role, wakes, cwd || project].filter(Boolean).join(" · ");
}

function Heading({ view }: { view: View }) {
  const { project, room, agents: ids, search } = view;
  const agent = ids.length === 1 ? agentsById.value.get(ids[0] ?? "") : undefined;
  const spawned = agent && overview.value?.spawned.find(({ id, stoppable }) => id === agent.id && stoppable);
  const members = agents.value.filter(
    (each) => project && projectKey(each.project) === projectKey(project) && (!room || each.rooms.includes(room)),
  );
  const about = [
    search && `matching “${search}”`,
    agent && describe(agent),
    room && project,
    project && count(members.length, "member"),
  ];
  return (
    <header class="heading">
      <h2>{titleOf(view)}</h2>
      <p>{about.filter(Boolean).join(" · ")}</p>
      {agent && agent.host !== "human" && <WakeSwitch agent={agent} />}
      {spawned && <StopButton agent={spawned} />}
    </header>
  );
}
