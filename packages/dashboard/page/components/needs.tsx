import type { Need, RosterEntry } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { minutes } from "../format.ts";
import { edit } from "../state/drafts.ts";
import { agentsById, needs, now, overview, tasks, unknown } from "../state/live.ts";
import { act } from "../state/outcomes.ts";
import { go, linkTo, place, type Route } from "../state/view.ts";
import { focusComposer } from "./composer.tsx";
import { Action, InterruptButton, TaskActions, WakeSwitch } from "./controls.tsx";

const step = 20;

export function Needs() {
  const most = useSignal(step);
  const hidden = needs.value.length - most.value;
  return (
    <section class="needs panel" aria-label="Needs you">
      <h2>Needs you {needs.value.length > 0 && <b class="badge alarm">{needs.value.length}</b>}</h2>
      {needs.value.length === 0 && <p class="hint">{overview.value ? "Nothing just now." : unknown.value}</p>}
      {needs.value.slice(0, most.value).map((need) => (
        <Entry key={need.id} need={need} />
      ))}
      {hidden > 0 && (
        <button type="button" class="quiet" onClick={() => (most.value += step)}>
          And {hidden} more
        </button>
      )}
    </section>
  );
}

function Entry({ need }: { need: Need }) {
  const { id, summary, since, detail } = need;
  const remedy = remedyFor(need, agentsById.value.get(need.agent.id));
  return (
    <div class="need">
      <a href={linkTo(subjectOf(need))}>{summary}</a>
      <small>{minutes(now.value - since)}</small>
      {detail && (
        <p class="detail" dir="auto" title={detail}>
          {detail}
        </p>
      )}
      {!remedy && <p>{need.remedy.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</p>}
      <footer>
        {remedy}
        <Action
          label="Dismiss"
          what={`Dismiss: ${summary}`}
          kind="quiet"
          run={(what) => act(what, "dismiss", { need: id })}
        />
      </footer>
    </div>
  );
}

/** Ids of tasks repeat from one repository to the next. */
function taskOf({ kind, about, since }: Need) {
  return kind.endsWith("-task") ? tasks.value.find((task) => task.id === about && task.since === since) : undefined;
}

function subjectOf(need: Need): Partial<Route> {
  const { kind, about, agent } = need;
  if (kind.endsWith("-task")) return { show: "tasks", repository: taskOf(need)?.repository, at: about };
  if (about) return { thread: about, at: about };
  return agentsById.value.has(agent.id) ? { agents: [agent.id] } : {};
}

/** Undefined where the page can do nothing, as for a dialog in another window. */
function remedyFor(need: Need, agent: RosterEntry | undefined): ComponentChildren {
  const task = taskOf(need);
  if (task) return <TaskActions task={task} />;
  const { name } = need.agent;
  if (need.kind === "held-mail") return <AllowButton member={need.agent} />;
  if (!agent) return undefined;
  if (need.kind === "mail" || need.kind === "request") {
    return <Action label="Answer" what={`Answer ${name}`} run={() => answer(need)} />;
  }
  if (need.kind === "loop-limit") return <WakeSwitch agent={agent} />;
  if (need.kind === "dialog") return undefined;
  if (agent.status === "offline") return <ForgetButton agent={agent} />;
  if (agent.status === "busy") return need.kind === "stuck-mail" && <InterruptButton agent={agent} />;
  return agent.wakeable && <WakeAgainButton agent={agent} need={need} />;
}

function answer(need: Need): void {
  const { agent, about, detail } = need;
  go(subjectOf(need));
  edit(place.value, { to: { type: "agent", ...agent }, replyTo: about, quoted: `${agent.name}: ${detail}` });
  focusComposer();
}

/** Whatever it has not been handed comes along with this message. */
function WakeAgainButton({ agent: { id, name }, need }: { agent: RosterEntry; need: Need }) {
  const text = `${need.summary}. Please try again.`;
  return (
    <Action
      label="Wake again"
      what={`Wake ${name} again`}
      run={(what) => act(what, "send", { to: { type: "agent", id, name }, text }, `Asked ${name} to try again.`)}
    />
  );
}

function ForgetButton({ agent: { id, name } }: { agent: RosterEntry }) {
  return (
    <Action
      label="Forget"
      what={`Forget ${name}`}
      question={`Forget ${name}? Its unread mail is discarded, and the senders are told.`}
      run={(what) => act(what, "forget", { agent: id })}
    />
  );
}

function AllowButton({ member: { id, name } }: { member: Need["agent"] }) {
  return (
    <Action
      label="Allow"
      what={`Allow ${name}`}
      question={`Allow ${name}? Their agents can then wake yours. First compare fingerprints: bridge-harness share status`}
      run={(what) => act(what, "allow", { member: id })}
    />
  );
}
