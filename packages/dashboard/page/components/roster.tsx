import type { RosterEntry } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { View } from "../../src/protocol.ts";
import { agents, overview, troubleOf } from "../state/live.ts";
import { linkTo, pane, place, projectKey } from "../state/view.ts";

const filterFrom = 12;

export function Roster() {
  const filter = useSignal("");
  const typed = filter.value.trim().toLowerCase();
  const projects = new Map<string, RosterEntry[]>();
  for (const agent of agents.value) {
    const { name, host, project, role = "", status } = agent;
    if (!`${name} ${host} ${project} ${role} ${status}`.toLowerCase().includes(typed)) continue;
    projects.set(projectKey(project), [...(projects.get(projectKey(project)) ?? []), agent]);
  }
  return (
    <nav class="roster" aria-label="Agents and rooms">
      <Place view={{}}>All messages</Place>
      {(agents.value.length >= filterFrom || typed) && (
        <input
          type="search"
          aria-label="Filter agents"
          placeholder="Filter agents"
          value={filter.value}
          onInput={({ currentTarget }) => (filter.value = currentTarget.value)}
        />
      )}
      {[...projects]
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([key, members]) => (
          <Project key={key} members={members} />
        ))}
      {overview.value && projects.size === 0 && <p class="hint">{typed ? "No agent matches." : "No agents yet."}</p>}
    </nav>
  );
}

function Project({ members }: { members: readonly RosterEntry[] }) {
  const project = members[0]?.project;
  const rooms = [...new Set(members.flatMap((agent) => agent.rooms))].sort();
  return (
    <section aria-label={project}>
      <h2>
        <Place view={{ project }}>{project}</Place>
      </h2>
      {rooms.map((room) => (
        <Place key={room} view={{ project, room }}>
          <i class="hash">#</i>
          <bdi>{room}</bdi>
        </Place>
      ))}
      {members.map((agent) => (
        <Member key={agent.id} agent={agent} />
      ))}
    </section>
  );
}

function Member({ agent }: { agent: RosterEntry }) {
  const { id, name, host, role, status, unread, paused, reason } = agent;
  const trouble = troubleOf(agent);
  const isPerson = host === "human";
  const obstacle = paused ? "Paused" : status !== "offline" && reason && `No wakes: ${reason}`;
  const note = trouble ?? (!isPerson && obstacle);
  return (
    <Place view={{ agents: [id] }} kind={`member ${trouble ? "troubled" : ""}`}>
      <i class={`dot ${isPerson ? "person" : status}`} />
      <bdi class="name">{name}</bdi>
      {unread > 0 && <b class="badge">{unread.toLocaleString()} unread</b>}
      <small>{isPerson ? "person" : [host, status, role].filter(Boolean).join(" · ")}</small>
      {note && <small class="note">{note}</small>}
    </Place>
  );
}

function Place({ view, kind = "", children }: { view: Partial<View>; kind?: string; children: ComponentChildren }) {
  const href = linkTo(view);
  return (
    <a class={`place ${kind}`} href={href} aria-current={href === place()} onClick={() => (pane.value = "messages")}>
      {children}
    </a>
  );
}
