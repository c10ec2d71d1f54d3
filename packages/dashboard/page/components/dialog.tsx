import type { Dialog, DialogRequest, Need } from "@bridge-harness/core";
import { computed, effect, type Signal, signal, useSignal } from "@preact/signals";
import { needs } from "../state/live.ts";
import { act } from "../state/outcomes.ts";
import { Code } from "../text/code.tsx";
import { Action } from "./controls.tsx";

/** Entries move when one comes or goes. A tap that was meant for another must not allow this one. */
const settlingMs = 700;
const order = computed(() => needs.value.map(({ id }) => id).join());
const settledOrder = signal("");
effect(() => {
  const latest = order.value;
  const timer = setTimeout(() => (settledOrder.value = latest), settlingMs);
  return () => clearTimeout(timer);
});

/** All that a dialog asks, and the ways to answer it. */
export function DialogForm({ need: { id, agent }, dialog }: { need: Need; dialog: Dialog }) {
  const { request, unanswerable } = dialog;
  const reason = useSignal("");
  const chosen = useSignal<readonly (number | undefined)[]>(
    request.kind === "questions" ? request.questions.map(() => undefined) : [],
  );
  const choices = chosen.value.filter((each) => each !== undefined);
  const isMoving = settledOrder.value !== order.value;
  const yes = request.kind === "questions" ? "Answer" : "Allow";
  const answer = (allows: boolean, note: string) => (what: string) =>
    act(what, "answer-dialog", { agent: agent.id, need: id, allows, choices, reason: reason.value }, note);
  return (
    <div class="dialog">
      <Request id={id} request={request} chosen={chosen} isFixed={unanswerable !== undefined} />
      {request.note && <p dir="auto">{request.note}</p>}
      {!unanswerable && (
        <>
          <input
            aria-label="Reason, if you deny it"
            placeholder="Reason, if you deny it"
            value={reason}
            onInput={({ currentTarget }) => (reason.value = currentTarget.value)}
          />
          <Action
            label="Deny"
            what={`Deny ${agent.name}`}
            kind="danger"
            disabled={isMoving}
            run={answer(false, `Denied, for ${agent.name}.`)}
          />
          <Action
            label={yes}
            what={`${yes} ${agent.name}`}
            kind="primary"
            disabled={isMoving || choices.length < chosen.value.length}
            run={answer(true, `${agent.name} goes on.`)}
          />
        </>
      )}
    </div>
  );
}

interface RequestProps {
  readonly id: string;
  readonly request: DialogRequest;
  readonly chosen: Signal<readonly (number | undefined)[]>;
  readonly isFixed: boolean;
}

function Request({ id, request, chosen, isFixed }: RequestProps) {
  if (request.kind === "command")
    return <Quoted verb="Run in" subject={request.folder} text={request.command} language="bash" />;
  if (request.kind === "edit")
    return <Quoted verb="Change" subject={request.file} text={request.diff} language="diff" />;
  if (request.kind === "tool") return <Quoted verb="Use" subject={request.tool} text={request.input} />;
  return (
    <>
      {request.questions.map(({ question, choices }, asked) => (
        <fieldset key={asked} disabled={isFixed}>
          <legend dir="auto">{question}</legend>
          {choices.map((choice, index) => (
            <label key={index}>
              <input
                type="radio"
                name={`${id}-${asked}`}
                checked={chosen.value[asked] === index}
                onChange={() => (chosen.value = chosen.value.map((each, at) => (at === asked ? index : each)))}
              />
              {choice}
            </label>
          ))}
        </fieldset>
      ))}
    </>
  );
}

function Quoted({ verb, subject, ...code }: { verb: string; subject: string; text: string; language?: string }) {
  return (
    <>
      <p>
        {verb} <code>{subject}</code>
      </p>
      <Code {...code} />
    </>
  );
}
