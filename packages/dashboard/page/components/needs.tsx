import type { Need, RosterEntry } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { listed, minutes, repositoryName } from "../format.ts";
import { edit } from "../state/drafts.ts";
import { linkedNeed } from "../state/linked-need.ts";
import { agentsById, boards, entries, needs, now, overview, tasks, unknown } from "../state/live.ts";
import { act } from "../state/outcomes.ts";
import { go, linkTo, place, type Route } from "../state/view.ts";
import { RaiseBudget } from "./budget.tsx";
import { focusComposer } from "./composer.tsx";
import { Action, awaitsVerdict, InterruptButton, TaskActions, WakeSwitch } from "./controls.tsx";
import { DialogForm } from "./dialog.tsx";

const step = 20;

export function Needs() {
  const { problems, mail, isGrouped, count } = entries.value;
  const linked = needs.value.find(({ id }) => id === linkedNeed.value);
  const others = (some: readonly Need[]) => some.filter((need) => need !== linked);
  return (
    <section class="needs panel" aria-label="Needs you" tabindex={-1}>
      <h2>Needs you {count > 0 && <b class="badge alarm">{count}</b>}</h2>
      {count === 0 && <p class="hint">{overview.value ? "Nothing just now." : unknown.value}</p>}
      {count > 0 && linkedNeed.value && !linked && <p class="hint">What you were notified of is over.</p>}
      {linked && <Entry key={linked.id} need={linked} />}
      <Entries needs={others(problems)} />
      {isGrouped ? <MailGroup mail={mail} /> : <Entries needs={others(mail)} />}
    </section>
  );
}

function Entries({ needs }: { needs: readonly Need[] }) {
  const most = useSignal(step);
  const hidden = needs.length - most.value;
  return (
    <>
      {needs.slice(0, most.value).map((need) => (
        <Entry key={need.id} need={need} />
      ))}
      {hidden > 0 && (
        <button type="button" class="quiet" onClick={() => (most.value += step)}>
          And {hidden} more
        </button>
      )}
    </>
  );
}

function MailGroup({ mail }: { mail: readonly Need[] }) {
  const isOpen = useSignal(false);
  return (
    <>
      <div class="need">
        <b>{mail.length.toLocaleString()} results and messages</b>
        <footer>
          <button type="button" aria-expanded={isOpen.value} onClick={() => (isOpen.value = !isOpen.value)}>
            {isOpen.value ? "Hide them" : "List them"}
          </button>
          <Action
            label="Dismiss all"
            kind="quiet"
            run={(what) => act(what, "dismiss", { needs: mail.map(({ id }) => id) })}
          />
        </footer>
      </div>
      {isOpen.value && <Entries needs={mail} />}
    </>
  );
}

function Entry({ need }: { need: Need }) {
  const { id, summary, since, detail, dialog } = need;
  const agent = agentsById.value.get(need.agent.id);
  const remedy = remedyFor(need, agent);
  // The page cannot bring an agent back, which is better than forgetting it.
  const isAdvised = dialog
    ? dialog.unanswerable
    : !remedy || (agent?.status === "offline" && need.kind === "stuck-mail");
  const repositories = boards.value?.map(({ repository }) => repository) ?? [];
  const where = need.repository && repositories.length > 1 && repositoryName(need.repository, repositories);
  return (
    <div class={id === linkedNeed.value ? "need linked" : "need"}>
      <a href={linkTo(subjectOf(need))}>{summary}</a>
      <small>{listed(where, minutes(now.value - since))}</small>
      {dialog && <DialogForm need={need} dialog={dialog} />}
      {detail && !dialog && (
        <p class="detail" dir="auto" title={detail}>
          {detail}
        </p>
      )}
      {isAdvised && <p>{need.remedy.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</p>}
      {need.kind === "budget" && need.about && <RaiseBudget id={need.about} />}
      <footer>
        {remedy}
        <Action
          label="Dismiss"
          what={`Dismiss: ${summary}`}
          kind="quiet"
          run={(what) => act(what, "dismiss", { needs: [id] })}
        />
      </footer>
    </div>
  );
}

const isOfTask = ({ kind, repository }: Need): boolean => repository !== undefined || kind.endsWith("-task");

/** Ids of tasks repeat from one repository to the next. A stored need may not name its repository. */
function taskOf(need: Need) {
  const { about, repository, since } = need;
  const namesakes = isOfTask(need) ? tasks.value.filter(({ id }) => id === about) : [];
  return namesakes.find((task) => (repository ? task.repository === repository : task.since === since));
}

function subjectOf(need: Need): Partial<Route> {
  const { about, agent, repository = taskOf(need)?.repository } = need;
  if (isOfTask(need)) return { show: "tasks", repository, at: about };
  if (need.kind === "budget") return { show: "report", repository: agentsById.value.get(agent.id)?.repository };
  if (about) return { thread: about, at: about };
  return agentsById.value.has(agent.id) ? { agents: [agent.id] } : {};
}

/** Undefined where the page can do nothing. A dialog and a budget have forms of their own. */
function remedyFor(need: Need, agent: RosterEntry | undefined): ComponentChildren {
  const task = taskOf(need);
  if (isOfTask(need))
    return task && (need.kind.endsWith("-task") || awaitsVerdict(task)) && <TaskActions task={task} />;
  const { name } = need.agent;
  if (need.kind === "held-mail") return <Decision need={need} />;
  if (!agent) return undefined;
  if (need.kind === "mail" || need.kind === "request") {
    return <Action label="Answer" what={`Answer ${name}`} run={() => answer(need)} />;
  }
  if (need.kind === "loop-limit") return <WakeSwitch agent={agent} />;
  if (need.kind === "dialog" || need.kind === "budget") return undefined;
  if (agent.status === "offline") return need.kind === "stuck-mail" && <ForgetButton agent={agent} />;
  if (agent.status === "busy") return need.kind === "stuck-mail" && <InterruptButton agent={agent} />;
  return agent.wakeable && <WakeAgainButton agent={agent} need={need} />;
}

function answer(need: Need): void {
  const { agent, about, detail } = need;
  go(subjectOf(need));
  edit(place.value, { to: { type: "agent", ...agent }, replyTo: about, quoted: `${agent.name}: ${detail}` });
  focusComposer();
}

function WakeAgainButton({ agent: { name }, need }: { agent: RosterEntry; need: Need }) {
  return (
    <Action
      label="Wake again"
      what={`Wake ${name} again`}
      run={(what) => act(what, "wake-again", { need: need.id }, `Asked ${name} to try again.`)}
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

/** The need's detail has the fingerprint. */
function Decision({ need: { agent, detail = "" } }: { need: Need }) {
  const { id: member, name } = agent;
  return (
    <>
      <Action
        label="Allow"
        what={`Allow ${name}`}
        question={`Allow ${name}? Their agents can then wake yours. ${detail} Compare it with the one that they see.`}
        run={(what) => act(what, "decide", { member, standing: "allowed" })}
      />
      <Action
        label="Refuse"
        what={`Refuse ${name}`}
        question={`Refuse ${name}? Their held mail is discarded, and its senders are told.`}
        run={(what) => act(what, "decide", { member, standing: "refused" })}
      />
    </>
  );
}
