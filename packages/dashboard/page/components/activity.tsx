import type { ComponentChildren } from "preact";
import { duration, labelOf } from "../format.ts";
import { now, overview, troubled, troubleOf } from "../state/live.ts";
import { act } from "../state/server.ts";
import { linkTo, viewOf } from "../state/view.ts";
import { StopButton, WakeSwitch } from "./controls.tsx";
import { Graph } from "./graph.tsx";

export function Activity() {
  const { exchanges = [], reservations = [], spawned = [] } = overview.value ?? {};
  const direct = exchanges.filter(({ between }) => between.every(({ type }) => type === "agent")).slice(0, 5);
  return (
    <aside class="activity" aria-label="Activity">
      {troubled.value.length > 0 && (
        <Panel title="Needs you">
          {troubled.value.map((agent) => (
            <div key={agent.id} class="item troubled">
              <a href={linkTo({ agents: [agent.id] })}>{agent.name}</a>
              <small>{troubleOf(agent)}</small>
              {agent.held > 0 && <WakeSwitch agent={agent} />}
            </div>
          ))}
        </Panel>
      )}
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
      <Panel title="Reserved files" empty={reservations.length === 0 && "None."}>
        {reservations.map(({ project, path, holder, reason, expiresAt }) => (
          <div key={`${project} ${holder.id} ${path}`} class="item">
            <code>{path}</code>
            <small>
              {[holder.name, project, `${duration(Math.max(60_000, expiresAt - now.value))} left`].join(" · ")}
              {reason && <q>{reason}</q>}
            </small>
            <button
              type="button"
              aria-label={`Release ${path}`}
              onClick={() => act("release", { project, path, holder: holder.id })}
            >
              Release
            </button>
          </div>
        ))}
      </Panel>
      <Panel title="Workers and spawned agents" empty={spawned.length === 0 && "None on this machine."}>
        {spawned.map((agent) => (
          <div key={agent.name} class="item">
            {agent.id ? <a href={linkTo({ agents: [agent.id] })}>{agent.name}</a> : <span>{agent.name}</span>}
            <small>{`${agent.kind} · ${agent.detail}`}</small>
            {agent.stoppable && <StopButton agent={agent} />}
          </div>
        ))}
      </Panel>
    </aside>
  );
}

function Panel({ title, empty, children }: { title: string; empty?: string | false; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {empty ? <p class="hint">{empty}</p> : children}
    </section>
  );
}
