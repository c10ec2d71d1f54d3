import type { ComponentChildren } from "preact";
import { labelOf, listed, minutes } from "../format.ts";
import { now, overview, unknown } from "../state/live.ts";
import { act } from "../state/outcomes.ts";
import { linkTo, viewOf } from "../state/view.ts";
import { Action, StopButton } from "./controls.tsx";
import { Graph } from "./graph.tsx";

const mostRequests = 20;

export function Activity() {
  const { requests = [], exchanges = [], reservations = [], spawned = [] } = overview.value ?? {};
  const direct = exchanges.filter(({ between }) => between.every(({ type }) => type === "agent")).slice(0, 5);
  return (
    <aside class="activity" aria-label="Activity" tabindex={0}>
      <Panel title="Open requests" empty={requests.length === 0 && "Nobody is waiting for an answer."}>
        {requests.slice(0, mostRequests).map(({ id, from, to, excerpt, timestamp }) => (
          <div key={id} class="item">
            <a href={linkTo({ thread: id, at: id })}>
              <bdi>{from.name}</bdi> waits for <bdi>{to.name}</bdi>
            </a>
            <time>{minutes(now.value - timestamp)}</time>
            <small class="excerpt" dir="auto">
              {excerpt}
            </small>
          </div>
        ))}
        {requests.length > mostRequests && <p class="hint">And {requests.length - mostRequests} more.</p>}
      </Panel>
      <Panel title="Reserved files" empty={reservations.length === 0 && "None."}>
        {reservations.map(({ project, path, holder, reason, expiresAt }) => (
          <div key={`${project} ${holder.id} ${path}`} class="item">
            <code>{path}</code>
            <small>
              {listed(holder.name, project, `${minutes(expiresAt - now.value)} left`)}
              {reason && <q>{reason}</q>}
            </small>
            <Action
              label="Release"
              what={`Release ${path}`}
              run={(what) => act(what, "release", { project, path, holder: holder.id })}
            />
          </div>
        ))}
      </Panel>
      <Panel title="Who talks to whom" empty={exchanges.length === 0 && "Nobody has written yet."}>
        <Graph exchanges={exchanges} />
        {direct.map(({ between, count }) => (
          <a key={linkTo(viewOf(...between))} class="pair" href={linkTo(viewOf(...between))}>
            <span>
              <bdi>{labelOf(between[0])}</bdi> ↔ <bdi>{labelOf(between[1])}</bdi>
            </span>
            <small class="count">{count}</small>
          </a>
        ))}
      </Panel>
      <Panel title="Workers and spawned agents" empty={spawned.length === 0 && "None on this machine."}>
        {spawned.map((agent) => (
          <div key={agent.name} class="item">
            {agent.id ? <a href={linkTo({ agents: [agent.id] })}>{agent.name}</a> : <span>{agent.name}</span>}
            <small>{listed(agent.kind, agent.detail)}</small>
            {agent.stoppable && <StopButton agent={agent} />}
          </div>
        ))}
      </Panel>
    </aside>
  );
}

function Panel({ title, empty, children }: { title: string; empty: string | false; children: ComponentChildren }) {
  return (
    <section class="panel" aria-label={title}>
      <h2>{title}</h2>
      {empty ? <p class="hint">{overview.value ? empty : unknown.value}</p> : children}
    </section>
  );
}
