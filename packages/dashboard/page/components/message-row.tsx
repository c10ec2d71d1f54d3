import type { Delivery, Message } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { duration, excerpt, labelOf, timeOf, tint } from "../format.ts";
import { linkTo, viewOf } from "../state/view.ts";
import { Markdown } from "./markdown.tsx";

interface Props {
  readonly message: Message;
  readonly delivery: Delivery | undefined;
  /** What it replies to, if that is loaded. */
  readonly parent: Message | undefined;
  onReply(message: Message): void;
}

const foldedAfter = 2500;

export function MessageRow({ message, delivery, parent, onReply }: Props) {
  const { id, kind, from, to, content, data, timestamp, thread, replyTo, wake } = message;
  const unfolded = useSignal(false);
  const folded = content.length > foldedAfter && !unfolded.value;
  const body = useMemo(() => <Markdown text={folded ? `${content.slice(0, foldedAfter)}…` : content} />, [folded]);
  const threadLink = linkTo({ thread: thread ?? id });
  const labels = [
    from.host === "human" && "person",
    kind !== "message" && kind,
    !wake && kind !== "notice" && "no wake",
  ];
  return (
    <article class={kind} style={tint(from.id)}>
      <i class="avatar" aria-hidden="true">
        {[...from.name][0]}
      </i>
      <header>
        <a class="sender" href={linkTo({ agents: [from.id] })} title={`${from.host} in ${from.project}`} tabindex={-1}>
          {from.name}
        </a>
        <a
          class="recipient"
          href={linkTo(viewOf({ type: "agent", id: from.id, name: from.name }, to))}
          title={to.type === "room" ? `Room of ${to.project}` : "Their conversation"}
        >
          → <bdi>{labelOf(to)}</bdi>
        </a>
        {labels.map((label) => label && <b class="badge">{label}</b>)}
        <time title={`${new Date(timestamp).toLocaleString()} · ${id}`}>{timeOf(timestamp)}</time>
        <span class="actions">
          <a href={threadLink}>Thread</a>
          <button type="button" class="quiet" onClick={() => onReply(message)}>
            Reply
          </button>
        </span>
        <State message={message} delivery={delivery} />
      </header>
      {replyTo && (
        <a class="parent" href={threadLink} tabindex={-1}>
          {parent ? excerpt(parent) : "In reply to an earlier message"}
        </a>
      )}
      <div class="body">{body}</div>
      {content.length > foldedAfter && (
        <button type="button" class="quiet" onClick={() => (unfolded.value = !unfolded.value)}>
          {folded ? `Show all ${content.length.toLocaleString()} characters` : "Show less"}
        </button>
      )}
      {message.attachments && (
        <ul class="attachments" aria-label="Attachments" title={`To open them: bridge-harness attachments ${id}`}>
          {message.attachments.map(({ name, bytes }) => (
            <li class="badge" key={name}>
              <bdi>{name}</bdi> {Math.ceil(bytes / 1000).toLocaleString()} kB
            </li>
          ))}
        </ul>
      )}
      {data !== undefined && <Data value={data} />}
    </article>
  );
}

function State({ message: { to, timestamp }, delivery }: Pick<Props, "message" | "delivery">) {
  const { state = "stored", deliveredTo = [], deliveredAt } = delivery ?? {};
  const reach = to.type === "room" && `${deliveredTo.length} of ${to.recipients}`;
  const took = deliveredAt !== undefined && duration(deliveredAt - timestamp);
  const title = took ? `First reached a conversation ${took} after it was sent` : "No recipient has been handed it";
  return (
    <small class={`state ${state}`} title={title}>
      {[state, reach, took].filter(Boolean).join(" · ")}
    </small>
  );
}

function Data({ value }: { value: unknown }) {
  const open = useSignal(false);
  return (
    <details onToggle={({ currentTarget }) => (open.value = currentTarget.open)}>
      <summary>Data</summary>
      {open.value && <pre>{JSON.stringify(value, null, 2)}</pre>}
    </details>
  );
}
