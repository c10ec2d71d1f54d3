import type { RosterEntry } from "@bridge-harness/core";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Spawned, TaskBrief } from "../../src/protocol.ts";
import { act, isPending } from "../state/outcomes.ts";
import { linkTo } from "../state/view.ts";

interface Props {
  /** On the button. */
  readonly label: string;
  /** The whole action, such as "Stop reviewer". It is the button's name, and its outcome's. */
  readonly what?: string;
  /** Asked first, for what cannot be undone. */
  readonly question?: string;
  readonly kind?: "danger" | "quiet" | "primary";
  readonly disabled?: boolean;
  run(what: string): unknown;
}

/** Acts once. By the second half of a double click or of a held key, another button may be in its place. */
export function Action({ label, what = label, question, kind, disabled, run }: Props) {
  const isOff = disabled || isPending(what);
  const button = useRef<HTMLButtonElement>(null);
  // A button that has done its work may go. The focus then stays in its part of the page.
  useLayoutEffect(() => {
    const element = button.current;
    return () => {
      if (document.activeElement === element)
        element?.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <button
      ref={button}
      type="button"
      class={kind}
      aria-label={what}
      aria-disabled={isOff}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
      onClick={({ detail }) => detail < 2 && !isOff && (!question || confirm(question)) && run(what)}
    >
      {label}
    </button>
  );
}

/** Resuming also lets through what the loop limit holds. */
export function WakeSwitch({ agent: { id, name, paused, held } }: { agent: RosterEntry }) {
  const isStopped = paused || held > 0;
  const label = `${isStopped ? "Resume" : "Pause"} wakes`;
  return (
    <Action
      label={label}
      what={`${label} for ${name}`}
      run={(what) => act(what, "wakes", { agent: id, paused: !isStopped })}
    />
  );
}

export function StopButton({ agent: { name } }: { agent: Spawned }) {
  return (
    <Action
      label="Stop"
      what={`Stop ${name}`}
      kind="danger"
      question={`Stop ${name}? Whatever it is doing ends now.`}
      run={(what) => act(what, "stop", { name })}
    />
  );
}

export function InterruptButton({ agent: { id, name } }: { agent: RosterEntry }) {
  return (
    <Action
      label="Interrupt"
      what={`Interrupt ${name}`}
      question={`Interrupt ${name}? Its turn and its command end now.`}
      run={(what) => act(what, "interrupt", { agent: id })}
    />
  );
}

export const awaitsVerdict = ({ waiting }: TaskBrief): boolean => waiting === "for your review";

export function TaskActions({ task }: { task: TaskBrief }) {
  const { id, repository, state, stuck, assignee } = task;
  const mayRetry = state === "failed" || state === "cancelled" || (state === "working" && stuck);
  const mayCancel = state !== "done" && state !== "cancelled";
  return (
    <>
      {awaitsVerdict(task) && (
        <a class="link" href={linkTo({ show: "tasks", repository, change: id })} aria-label={`Review ${id}`}>
          Review
        </a>
      )}
      {mayRetry && (
        <Action label="Retry" what={`Retry ${id}`} run={(what) => act(what, "retry-task", { repository, id })} />
      )}
      {mayCancel && (
        <Action
          label="Cancel"
          what={`Cancel ${id}`}
          question={state === "working" ? `Cancel ${id}? ${assignee} is working on it.` : undefined}
          run={(what) => act(what, "cancel-task", { repository, id })}
        />
      )}
    </>
  );
}
