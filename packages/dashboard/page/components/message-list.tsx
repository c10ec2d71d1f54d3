import type { Message } from "@bridge-harness/core";
import { Fragment } from "preact";
import { count, dayOf } from "../format.ts";
import { agents, outage, showLatest } from "../state/live.ts";
import type { Shape } from "../state/reader.ts";
import type { Timeline } from "../state/timeline.ts";
import { linkTo } from "../state/view.ts";
import { Search } from "../text/marked-text.tsx";
import { stateOf } from "./delivery.tsx";
import { MessageRow } from "./message-row.tsx";
import { offsetOf, useScrolling } from "./scrolling.ts";

export function MessageList({ timeline, onReply }: { timeline: Timeline; onReply(message: Message): void }) {
  const scroller = useScrolling(timeline);
  const { route, reader, deliveries, byId, newer, loaded } = timeline;
  const drawn = reader.drawn.value;
  const unseen = reader.unseen.value;
  const withheld = drawn.filter((message) => stateOf(message, deliveries.value.get(message.id)) === "withheld");

  /** A message grows and shrinks from its top, unless that is out of sight and it is being folded. */
  function reshape(id: string, change: Shape) {
    const offset = (point: "top" | "bottom") => (scroller.current && offsetOf(scroller.current, { id, point })) ?? 0;
    const point = change.unfolded === false && offset("top") < 0 ? "bottom" : "top";
    reader.reshape({ id, point, offset: offset(point) }, change);
  }

  return (
    <div class="stream">
      <div
        ref={scroller}
        class="messages"
        role="log"
        aria-label="Messages"
        aria-live={reader.isFollowing.value && loaded.value ? "polite" : "off"}
        tabindex={0}
      >
        <div>
          <Beginning timeline={timeline} />
          <Search value={route.search ?? route.mark ?? ""}>
            {drawn.map((message, index) => {
              const { id, timestamp, replyTo = "" } = message;
              const before = drawn[index - 1];
              return (
                <Fragment key={id}>
                  {(!before || dayOf(before.timestamp) !== dayOf(timestamp)) && <h3 class="day">{dayOf(timestamp)}</h3>}
                  <MessageRow
                    message={message}
                    route={route}
                    delivery={deliveries.value.get(id)}
                    parent={byId.value.get(replyTo)}
                    isAnswerWithheld={withheld.some((words) => words.replyTo === id)}
                    shape={reader.shapes.value[id] ?? {}}
                    onReshape={(change) => reshape(id, change)}
                    onReply={() => onReply(message)}
                  />
                </Fragment>
              );
            })}
          </Search>
          {newer.value > 0 && reader.drawsLast.value && (
            <p class="beginning">
              {count(newer.value, "newer message")}. <a href={linkTo({ ...route, at: drawn.at(-1)?.id })}>Read on</a>
            </p>
          )}
        </div>
      </div>
      {(!reader.isFollowing.value || newer.value > 0) && (
        <button type="button" class="primary jump" onClick={showLatest}>
          {unseen > 0 ? `${unseen.toLocaleString()} new` : "Latest"} ↓
        </button>
      )}
    </div>
  );
}

function Beginning({ timeline }: { timeline: Timeline }) {
  const { loaded, loading, problem, next, gaveUpAfter, messages, reader, route } = timeline;
  const more = (label: string) => (
    <button type="button" disabled={loading.value} onClick={() => timeline.goOn()}>
      {label}
    </button>
  );
  if (!reader.drawsFirst.value) return null;
  if (!loaded.value && outage.value) return <p class="beginning empty">Messages cannot be read. {outage.value}</p>;
  if (problem.value) {
    return (
      <p class="beginning">
        History could not be read. {problem.value} {more("Try again")}
      </p>
    );
  }
  if (!loaded.value) return <p class="beginning">Loading…</p>;
  if (gaveUpAfter.value > 0) {
    return (
      <p class="beginning">
        Looked through {gaveUpAfter.value.toLocaleString()} entries of history. {more("Look further back")}
      </p>
    );
  }
  if (next.value) return <p class="beginning">{more("Show older")}</p>;
  const [first] = messages.value;
  const isCut = route.thread && !route.search && first?.thread;
  if (first) return <p class="beginning">{isCut ? "The start of this thread is no longer kept." : "Nothing older."}</p>;
  if (linkTo(route) === "#") return <Welcome />;
  const nothing = route.thread ? "Nothing of this thread is kept." : "No messages here yet.";
  return <p class="beginning empty">{route.search ? "No message holds all of these words." : nothing}</p>;
}

function Welcome() {
  const online = agents.value.some(({ status }) => status !== "offline");
  return (
    <div class="welcome">
      <h3>No messages yet</h3>
      {online ? (
        <p>
          Ask one of your agents to <q>list the other agents and say hello</q>, or write to one below. What they say
          appears here as it happens.
        </p>
      ) : (
        <ol>
          <li>
            Run <code>bridge-harness setup</code> to connect the coding agents on this machine.
          </li>
          <li>Start two of them, each in its own terminal. They join by themselves.</li>
          <li>
            Ask one to <q>list the other agents and say hello</q>. What they say appears here as it happens.
          </li>
        </ol>
      )}
    </div>
  );
}
