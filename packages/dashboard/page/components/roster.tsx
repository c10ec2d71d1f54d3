import type { RosterEntry } from "@bridge-harness/core";
import { holdsTerms, termsOf } from "@bridge-harness/core/search";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { listed, minutes, ownerOf } from "../format.ts";
import { agents, boards, isMe, isPerson, needs, now, overview, roomsOf, tasks, unknown } from "../state/live.ts";
import { go, linkTo, place, projectKey, type Route } from "../state/view.ts";

export function Roster() {
  const filter = useSignal("");
  const terms = termsOf(filter.value).map((term) => term.replace(/^(?:[@#]|room:|agent:)/, ""));
  const projects = new Map<string, RosterEntry[]>();
  for (const agent of agents.value.filter((each) => holdsTerms(factsOf(each), terms))) {
    const key = projectKey(agent.project);
    projects.set(key, [...(projects.get(key) ?? []), agent]);
  }
  const unfinished = (boards.value ?? []).reduce((sum, board) => sum + board.unfinished, 0);
  const sorted = [...projects].sort(([a], [b]) => a.localeCompare(b));
  const first = sorted[0]?.[1][0];
  const nobody = agents.value.length > 0 ? "No agent matches." : "No agents yet.";
  return (
    <nav class="roster" aria-label="Agents and rooms">
      <Place to={{ show: "report" }}>Report</Place>
      <Place to={{}}>All messages</Place>
      <Place to={{ show: "tasks" }}>Tasks {unfinished > 0 && <b class="badge">{unfinished.toLocaleString()}</b>}</Place>
      {agents.value.length > 1 || filter.value ? (
        <input
          type="search"
          aria-label="Filter agents"
          placeholder="Filter agents"
          value={filter.value}
          onInput={({ currentTarget }) => (filter.value = currentTarget.value)}
          onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && first && go({ agents: [first.id] })}
        />
      ) : null}
      {sorted.map(([key, members]) => (
        <Project key={key} members={members} />
      ))}
      {projects.size === 0 && <p class="hint">{overview.value ? nobody : unknown.value}</p>}
    </nav>
  );
}

function factsOf({ name, host, project, role, status, branch, rooms }: RosterEntry): string {
  return [name, name.replaceAll("-", " "), host, project, role, status, branch, ...rooms].join("\n");
}

function Project({ members }: { members: readonly RosterEntry[] }) {
  const project = members[0]?.project;
  const rooms = new Map(members.flatMap(roomsOf).map(({ project, room }) => [room, { project, room }]));
  return (
    <section aria-label={project}>
      <h2>
        <Place to={{ project }}>{project}</Place>
      </h2>
      {[...rooms.keys()].sort().map((room) => (
        <Place key={room} to={{ ...rooms.get(room) }}>
          <i class="hash">#</i>
          <bdi>{room}</bdi>
        </Place>
      ))}
      {members.map((agent) =>
        isPerson(agent) ? <Person key={agent.id} person={agent} /> : <Member key={agent.id} agent={agent} />,
      )}
    </section>
  );
}

function Person({ person: { id, name, origin } }: { person: RosterEntry }) {
  return (
    <Place to={{ agents: [id] }} kind="member">
      <i class="dot person" />
      <bdi class="name">{name}</bdi>
      <small>{isMe(id) ? "you" : listed("person", origin?.name)}</small>
    </Place>
  );
}

function Member({ agent }: { agent: RosterEntry }) {
  const { id, name, host, role, status, since, branch, repository, origin, unread, paused, reason } = agent;
  const task = tasks.value.find(
    (each) => each.state === "working" && each.assignee === name && (origin || each.repository === repository),
  );
  // Having written to the person is nothing wrong with it.
  const isTroubled = needs.value.some(
    (need) => need.agent.id === id && need.kind !== "mail" && need.kind !== "request",
  );
  const obstacle = paused ? "Paused" : (status === "idle" || status === "busy") && reason && `No wakes: ${reason}`;
  return (
    <Place to={{ agents: [id] }} kind={isTroubled ? "member troubled" : "member"}>
      <i class={`dot ${status}`} />
      <bdi class="name">{name}</bdi>
      {unread > 0 && <b class="badge">{unread.toLocaleString()} unread</b>}
      <small>
        {listed(
          origin && ownerOf(origin),
          host.replace(/^remote-/, ""),
          since ? `${status} ${minutes(now.value - since)}` : status,
        )}
      </small>
      {(role || branch) && (
        <small class="excerpt">
          {role}
          {role && branch && " · "}
          {branch && <code title="Its branch">{branch}</code>}
        </small>
      )}
      {task && <small class="excerpt held">{`${task.id} ${task.title}`}</small>}
      {obstacle && <small class="note">{obstacle}</small>}
    </Place>
  );
}

function Place({ to, kind = "", children }: { to: Partial<Route>; kind?: string; children: ComponentChildren }) {
  const href = linkTo(to);
  return (
    <a class={`place ${kind}`} href={href} aria-current={href === place.value}>
      {children}
    </a>
  );
}
