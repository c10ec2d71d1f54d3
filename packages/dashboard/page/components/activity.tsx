import type { Need } from "@bridge-harness/core";
import type { ComponentChildren } from "preact";
import { duration, labelOf } from "../format.ts";
import { agentsById, needs, now, overview } from "../state/live.ts";
import { act } from "../state/server.ts";
import { linkTo, viewOf } from "../state/view.ts";
import { StopButton, WakeSwitch } from "./controls.tsx";
import { Graph } from "./graph.tsx";

const mostNeeds = 20;

export function Activity() {
  const { exchanges = [], reservations = [], spawned = [] } = overview.value ?? {};
  const direct = exchanges.filter(({ between }) => between.every(({ type }) => type === "agent")).slice(0, 5);
  return (
    <aside class="activity" aria-label="Activity">
      {needs.value.length > 0 && (
        <Panel title="Needs you">
          {needs.value.slice(0, mostNeeds).map((need) => (
            <NeedItem key={need.id} need={need} />
          ))}
          {needs.value.length > mostNeeds && <p class="hint">And {needs.value.length - mostNeeds} more.</p>}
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

function NeedItem({ need: { kind, agent, summary, since, detail, remedy } }: { need: Need }) {
  const entry = agentsById.value.get(agent.id);
  return (
    <div class="item troubled" title={remedy}>
      <a href={linkTo({ agents: [agent.id] })}>{summary}</a>
      <small>{[duration(Math.max(60_000, now.value - since)), detail].filter(Boolean).join(" · ")}</small>
      {kind === "loop-limit" && entry && <WakeSwitch agent={entry} />}
    </div>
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
