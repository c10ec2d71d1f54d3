import type { Message } from "@bridge-harness/core";
import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { dayOf } from "../format.ts";
import { agents, reload } from "../state/live.ts";
import type { Timeline } from "../state/timeline.ts";
import { linkTo } from "../state/view.ts";
import { MessageRow } from "./message-row.tsx";

/** How near to an end of the window, in pixels, the reader may come before it moves. */
const margin = 600;

export function MessageList({ timeline, onReply }: { timeline: Timeline; onReply(message: Message): void }) {
  const scroller = useRef<HTMLDivElement>(null);
  /** A row in sight and where it was, so that it can be held still when rows come or go above it. */
  const anchor = useRef<{ readonly row: HTMLElement; readonly top: number } | undefined>(undefined);
  /** Where the list was last put. A scroll event that finds it there is not the reader's. */
  const placed = useRef(0);
  const drawn = timeline.drawn.value;
  const pinned = timeline.pinnedTo.value !== undefined;
  const byId = new Map(timeline.messages.value.map((message) => [message.id, message]));

  function noteAnchor(list: HTMLElement) {
    const row = [...list.querySelectorAll("article")].find(
      (each) => each.offsetTop + each.offsetHeight > list.scrollTop,
    );
    anchor.current = row && { row, top: row.offsetTop };
    placed.current = list.scrollTop;
  }

  function holdStill() {
    const list = scroller.current;
    if (!list) return;
    if (movedUp(list)) timeline.pin();
    const { row, top = 0 } = anchor.current ?? {};
    if (timeline.pinnedTo.value === undefined) list.scrollTop = list.scrollHeight;
    else if (row?.isConnected && row.offsetTop !== top) list.scrollTop += row.offsetTop - top;
    noteAnchor(list);
    if (timeline.pinnedTo.value !== undefined && list.scrollTop < margin) timeline.moveBack();
  }

  const below = (list: HTMLElement) => list.scrollHeight - list.scrollTop - list.clientHeight;
  const movedUp = (list: HTMLElement) => list.scrollTop < placed.current && below(list) > 4;

  function jumpToEnd() {
    placed.current = 0;
    if (timeline.overgrown) reload();
    else timeline.follow();
  }

  function scrolled(list: HTMLElement) {
    if (list.scrollTop === placed.current) return;
    if (movedUp(list)) timeline.pin();
    noteAnchor(list);
    if (timeline.pinnedTo.value === undefined) return;
    if (below(list) < margin && timeline.moveForward()) return;
    if (below(list) <= 4) jumpToEnd();
    else if (list.scrollTop < margin) timeline.moveBack();
  }

  useLayoutEffect(() => {
    placed.current = 0;
  }, [timeline]);
  useLayoutEffect(holdStill);
  useEffect(() => {
    const observer = new ResizeObserver(holdStill);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [timeline]);

  return (
    <div class="stream">
      <div
        ref={scroller}
        class="messages"
        role="log"
        aria-label="Messages"
        aria-live={pinned || !timeline.loaded.value ? "off" : "polite"}
        tabindex={0}
        onScroll={({ currentTarget }) => scrolled(currentTarget)}
      >
        <Beginning timeline={timeline} />
        {drawn.map((message, index) => {
          const day = dayOf(message.timestamp);
          const before = drawn[index - 1];
          return (
            <Fragment key={message.id}>
              {(!before || dayOf(before.timestamp) !== day) && <h3 class="day">{day}</h3>}
              <MessageRow
                message={message}
                delivery={timeline.deliveries.value.get(message.id)}
                parent={byId.get(message.replyTo ?? "")}
                onReply={onReply}
              />
            </Fragment>
          );
        })}
      </div>
      {pinned && (
        <button type="button" class="primary jump" onClick={jumpToEnd}>
          {timeline.unseen.value > 0 ? `${timeline.unseen.value.toLocaleString()} new` : "Latest"} ↓
        </button>
      )}
    </div>
  );
}

function Beginning({ timeline }: { timeline: Timeline }) {
  const { loaded, loading, problem, next, gaveUpAfter, messages, atStart, view } = timeline;
  const more = (label: string) => (
    <button type="button" disabled={loading.value} onClick={() => timeline.loadOlder()}>
      {label}
    </button>
  );
  if (!atStart.value) return null;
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
  if (messages.value.length > 0) return <p class="beginning">Nothing older.</p>;
  if (linkTo(view) === "#") return <Welcome />;
  return (
    <p class="beginning empty">{view.search ? "No message holds all of these words." : "No messages here yet."}</p>
  );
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
