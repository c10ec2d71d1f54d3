import type { Task } from "@bridge-harness/tasks";
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Column } from "../../src/protocol.ts";
import { count, listed, minutes } from "../format.ts";
import { boards, now, overview, unknown } from "../state/live.ts";
import { useRepository } from "../state/repository.ts";
import { go, linkTo, route } from "../state/view.ts";
import { Body } from "../text/body.tsx";
import { Attachments } from "./attachments.tsx";
import { TaskActions } from "./controls.tsx";
import { TaskForm } from "./task-form.tsx";

const foldedAfter = 160;

/** A repository's key is its name and a hash. */
const nameOf = (repository: string): string => repository.replace(/-[a-z0-9]{12}$/, "");

export function TaskBoard() {
  const { repository, repositories } = useRepository();
  const board = boards.value?.find((each) => each.repository === repository);
  const empty = repository
    ? "No tasks yet. Add one, and the next agent of this repository that is free takes it."
    : "A board belongs to a repository. Start an agent in one first.";
  return (
    <main>
      <header class="heading">
        <h2>Tasks</h2>
        <p>{repositories.length < 2 && repository && nameOf(repository)}</p>
        {repositories.length > 1 && (
          <select
            aria-label="Repository"
            value={repository}
            onChange={({ currentTarget }) => go({ show: "tasks", repository: currentTarget.value })}
          >
            {repositories.map((each) => (
              <option key={each} value={each}>
                {repositories.some((other) => other !== each && nameOf(other) === nameOf(each)) ? each : nameOf(each)}
              </option>
            ))}
          </select>
        )}
      </header>
      <div class="board" tabindex={0}>
        {board?.columns.map((column) => (
          <TaskColumn key={column.name} column={column} />
        ))}
        {!board && <p class="beginning empty">{boards.value && overview.value ? empty : unknown.value}</p>}
      </div>
      {repository && <TaskForm repository={repository} />}
    </main>
  );
}

function TaskColumn({ column: { name, tasks, count } }: { column: Column }) {
  return (
    <section aria-label={name}>
      <h3>
        {name} <small>{count.toLocaleString()}</small>
      </h3>
      {tasks.map((task) => (
        <Card key={`${task.repository} ${task.id}`} task={task} />
      ))}
      {count > tasks.length && (
        <p class="hint">
          And {(count - tasks.length).toLocaleString()} more: <code>bridge-harness task list</code>
        </p>
      )}
    </section>
  );
}

function Card({ task }: { task: Task }) {
  const { id, title, state, assignee, to, after, attempts, details, result, stuck, note, repository, since } = task;
  const card = useRef<HTMLElement>(null);
  const isPicked = route.value.at === id;
  useEffect(() => {
    if (isPicked) card.current?.scrollIntoView({ block: "nearest" });
  }, [isPicked]);
  const facts = [
    assignee ?? `for ${to ?? "anyone"}`,
    attempts > 0 && count(attempts, "attempt"),
    task.step && (task.waiting && !stuck ? `waits ${task.waiting}` : `step: ${task.step}`),
    Boolean(task.rounds) && `${count(task.rounds ?? 0, "round")} of rework`,
    task.landed !== undefined && (task.landed ? `landed as ${task.commit?.slice(0, 10)}` : "not landed"),
    minutes(now.value - since),
  ];
  return (
    <article ref={card} class="card" aria-label={`Task ${id}`} aria-current={isPicked}>
      <header>
        <code>{id}</code>
        <b class={`badge ${state}`}>{state}</b>
      </header>
      <h4 dir="auto">{title}</h4>
      <small>{listed(...facts)}</small>
      {after.length > 0 && (
        <small class="after">
          after {after.map((other) => [<a href={linkTo({ show: "tasks", repository, at: other })}>{other}</a>, " "])}
        </small>
      )}
      {stuck && <small class="note">Stuck: {stuck}</small>}
      {note && <small>Last attempt: {note}</small>}
      <footer>
        <TaskActions task={task} />
      </footer>
      {details && <Passage label="Details" text={details} />}
      {result && <Passage label="Result" text={result} />}
      <Attachments files={[...task.attachments, ...task.resultAttachments]} />
    </article>
  );
}

/** While one is open the board has one column, so that tables and code can be read. That moves every card. */
function Passage({ label, text }: { label: string; text: string }) {
  const passage = useRef<HTMLDivElement>(null);
  const isOpen = useSignal<boolean | undefined>(undefined);
  useLayoutEffect(() => {
    if (isOpen.value !== undefined) passage.current?.scrollIntoView({ block: isOpen.value ? "start" : "nearest" });
  }, [isOpen.value]);
  return (
    <div ref={passage} class={isOpen.value ? "passage open" : "passage"}>
      <small>{label}</small>
      <Body text={text} length={isOpen.value ? undefined : foldedAfter} />
      {text.length > foldedAfter && (
        <button type="button" class="quiet" onClick={() => (isOpen.value = !isOpen.value)}>
          {isOpen.value ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
