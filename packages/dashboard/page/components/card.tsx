import type { Task } from "@bridge-harness/tasks";
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { count, listed, minutes, shortCommit } from "../format.ts";
import { agents, now } from "../state/live.ts";
import { linkTo, route } from "../state/view.ts";
import { Body } from "../text/body.tsx";
import { Attachments } from "./attachments.tsx";
import { awaitsVerdict, TaskActions } from "./controls.tsx";

const foldedAfter = 160;

export function Card({ task, cost }: { task: Task; cost?: string }) {
  const { id, title, state, assignee, to, after, attempts, details, result, stuck, note, repository, since } = task;
  const card = useRef<HTMLElement>(null);
  const isPicked = route.value.at === id;
  useEffect(() => {
    if (isPicked) card.current?.scrollIntoView({ block: "nearest" });
  }, [isPicked]);
  const { author, cancelledBy, commit, base, attachments, resultAttachments } = task;
  const held = whyHeld(task);
  const facts = [
    assignee ?? `for ${to ?? "anyone"}`,
    attempts > 0 && count(attempts, "attempt"),
    task.step && (task.waiting && !stuck ? `waits ${task.waiting}` : `step: ${task.step}`),
    Boolean(task.rounds) && `${count(task.rounds ?? 0, "round")} of rework`,
    task.landed === false && "not landed",
    commit && `${task.landed ? "landed as" : "commit"} ${shortCommit(commit)}`,
    cost,
    `by ${author}`,
    cancelledBy && `cancelled by ${cancelledBy}`,
    minutes(now.value - since),
  ];
  return (
    <article ref={card} class="card" aria-label={`Task ${id}`} aria-current={isPicked}>
      <header>
        <code>{id}</code>
        <b class={`badge ${held ? "alarm" : state}`}>{held ? "held" : state}</b>
      </header>
      <h4 dir="auto">{title}</h4>
      <small>{listed(...facts)}</small>
      {after.length > 0 && (
        <small class="after">
          after {after.map((other) => [<a href={linkTo({ show: "tasks", repository, at: other })}>{other}</a>, " "])}
        </small>
      )}
      {stuck && <small class="note">Stuck: {stuck}</small>}
      {held && <small class="note">{`Not begun: ${held}`}</small>}
      {note && <small>Last attempt: {note}</small>}
      <footer>
        <TaskActions task={task} />
        {base && commit && !awaitsVerdict(task) && (
          <a class="link" href={linkTo({ show: "tasks", repository, change: id })}>
            Its change
          </a>
        )}
      </footer>
      {task.feedback && <Passage label="Why it last came back" text={task.feedback} isExact />}
      {(details || attachments.length > 0) && <Passage label="Details" text={details ?? ""} />}
      <Attachments files={attachments} label="Input files" />
      {(result || resultAttachments.length > 0) && <Passage label="Result" text={result ?? ""} />}
      <Attachments files={resultAttachments} label="Result files" />
    </article>
  );
}

/** A colleague's agent holds its task from the start, also while their machine keeps the task from it. */
function whyHeld({ state, assignee }: Task): string | undefined {
  const holder = state === "working" ? agents.value.find(({ name, origin }) => origin && name === assignee) : undefined;
  return holder?.reason?.startsWith("your mail is held") ? holder.reason : undefined;
}

/** While one is open the board has one column, so that tables and code can be read. That moves every card. */
function Passage({ label, text, isExact }: { label: string; text: string; isExact?: boolean }) {
  const passage = useRef<HTMLDivElement>(null);
  const isOpen = useSignal<boolean | undefined>(undefined);
  useLayoutEffect(() => {
    if (isOpen.value !== undefined) passage.current?.scrollIntoView({ block: isOpen.value ? "start" : "nearest" });
  }, [isOpen.value]);
  return (
    <div ref={passage} class={isOpen.value ? "passage open" : "passage"}>
      <small>{label}</small>
      {isExact ? (
        <pre>{isOpen.value || text.length <= foldedAfter ? text : `${text.slice(0, foldedAfter)}…`}</pre>
      ) : (
        <Body text={text} length={isOpen.value ? undefined : foldedAfter} />
      )}
      {text.length > foldedAfter && (
        <button type="button" class="quiet" onClick={() => (isOpen.value = !isOpen.value)}>
          {isOpen.value ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
