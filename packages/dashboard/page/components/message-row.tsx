import type { Delivery, Message } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import { useContext, useMemo } from "preact/hooks";
import { excerpt, labelOf, ownerOf, timeOf, tint } from "../format.ts";
import { isMe, isPerson } from "../state/live.ts";
import type { Shape } from "../state/reader.ts";
import { linkTo, type Route, senderOf, viewOf } from "../state/view.ts";
import { Body } from "../text/body.tsx";
import { Code } from "../text/code.tsx";
import { MarkedText, matchesIn, Search } from "../text/marked-text.tsx";
import { Attachments } from "./attachments.tsx";
import { State } from "./delivery.tsx";
import { useReading } from "./reading.ts";

interface Props {
  readonly message: Message;
  readonly route: Route;
  readonly delivery: Delivery | undefined;
  /** What it replies to, if that is loaded. */
  readonly parent: Message | undefined;
  /** Its closing words were kept from the colleague who had sent it. */
  readonly isAnswerWithheld: boolean;
  readonly shape: Shape;
  onReshape(change: Shape): void;
  onReply(): void;
}

const foldedAfter = 2500;
const endings = { "closing-words": "closing words", "no-answer": "no answer", failed: "request failed" };

export function MessageRow({ message, route, delivery, parent, isAnswerWithheld, shape, onReshape, onReply }: Props) {
  const { id, kind, from, to, content, data, attachments = [], timestamp, thread = id, replyTo } = message;
  const mark = useContext(Search);
  const row = useReading(message, route);
  const isLong = content.length > foldedAfter;
  const isFolded = isLong && !shape.unfolded;
  const between = viewOf(senderOf(message), to);
  const isPickedOut = route.search || route.thread;
  return (
    <article ref={row} class={kind} style={tint(from.id)} data-id={id} aria-current={id === route.at}>
      <i class="avatar" aria-hidden="true">
        {[...from.name][0]}
      </i>
      <header>
        <a class="sender" href={linkTo({ agents: [from.id] })} title={`${from.host} in ${from.project}`} tabindex={-1}>
          {from.name}
        </a>
        <a
          class="recipient"
          href={linkTo(between)}
          title={to.type === "room" ? `Room of ${to.project}` : "Their conversation"}
        >
          → <bdi>{labelOf(to)}</bdi>
        </a>
        {labelsOf(message).map((label) => (
          <b key={label} class={label === endings.failed ? "badge failed" : "badge"}>
            {label}
          </b>
        ))}
        <time title={`${new Date(timestamp).toLocaleString()} · ${id}`}>{timeOf(timestamp)}</time>
        {isAnswerWithheld ? (
          <small class="state withheld">answer withheld</small>
        ) : (
          <State message={message} delivery={delivery} />
        )}
      </header>
      {replyTo && (
        <a class="parent excerpt" href={linkTo({ thread, at: replyTo })} tabindex={-1}>
          {parent ? excerpt(parent) : "In reply to an earlier message"}
        </a>
      )}
      <Body text={content} length={isFolded ? foldedAfter : undefined} asSent={shape.asSent} />
      {isFolded && <FoldedMatch content={content} />}
      {isLong && (
        <button type="button" class="quiet" onClick={() => onReshape({ unfolded: isFolded })}>
          {isFolded ? `Show all ${content.length.toLocaleString()} characters` : "Show less"}
        </button>
      )}
      <Attachments files={attachments} />
      {data !== undefined && <Data value={data} />}
      <footer class="actions">
        <button type="button" class="quiet" onClick={onReply}>
          Reply
        </button>
        <a href={linkTo({ thread, at: id, mark })}>Thread</a>
        {isPickedOut && <a href={linkTo({ ...between, at: id, mark })}>Messages around</a>}
        <button type="button" class="quiet" onClick={() => onReshape({ asSent: !shape.asSent })}>
          {shape.asSent ? "View formatted" : "View as sent"}
        </button>
      </footer>
    </article>
  );
}

function labelsOf({ kind, from, origin, wake, expectsReply, ending }: Message): string[] {
  const nature = ending ? endings[ending] : kind === "message" ? expectsReply && "request" : kind;
  const labels = [
    isMe(from.id) ? "you" : isPerson(from) ? "person" : origin && ownerOf(origin),
    nature,
    !wake && kind !== "notice" && "no wake",
  ];
  return labels.filter((label) => typeof label === "string");
}

/** The first match that the fold hides, with the words around it. */
function FoldedMatch({ content }: { content: string }) {
  const search = useContext(Search);
  const [match] = useMemo(() => matchesIn(content.slice(foldedAfter - 100), search), [content, search]);
  if (!match) return null;
  const [start = 0, end = 0] = match.map((at) => at + foldedAfter - 100);
  return (
    <p class="folded-match" dir="auto">
      …<MarkedText text={content.slice(start - 80, end + 120)} />…
    </p>
  );
}

function Data({ value }: { value: unknown }) {
  const open = useSignal(false);
  return (
    <details onToggle={({ currentTarget }) => (open.value = currentTarget.open)}>
      <summary>Data</summary>
      {open.value && <Code text={JSON.stringify(value, null, 2)} language="json" />}
    </details>
  );
}
