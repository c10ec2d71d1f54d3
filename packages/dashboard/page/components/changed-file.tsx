import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ChangedFile, ChangedLine } from "../../src/protocol.ts";
import { listed } from "../format.ts";
import { keepReview, placeOf, reviewOf } from "../state/reviews.ts";

interface Props {
  readonly file: ChangedFile;
  readonly commit: string;
  readonly isUnfolded: boolean;
  readonly mayComment: boolean;
}

interface Place {
  readonly commit: string;
  readonly path: string;
  readonly line: ChangedLine;
}

export function FileChange({ file: { path, notes, lines }, commit, isUnfolded, mayComment }: Props) {
  const isOpen = useSignal(isUnfolded);
  // As text, so that typing in a comment does not draw every line again.
  const commented = useComputed(() =>
    Object.entries(reviewOf(commit).comments)
      .flatMap(([place, comment]) => (comment?.path === path ? place : []))
      .join("\n"),
  ).value;
  const rows = useMemo(() => {
    const places = new Set(commented.split("\n"));
    return (isOpen.value ? lines : []).map((line, index) => {
      const { before, after, text } = line;
      const place = placeOf(path, line);
      const number = after ?? before;
      return (
        <div key={index} class={`line ${kindOf(line)}`}>
          {mayComment && number ? (
            <button
              type="button"
              aria-label={`Comment on ${place}`}
              tabindex={index === 1 ? 0 : -1}
              onKeyDown={moveByArrows}
              onClick={() => write({ commit, path, line }, reviewOf(commit).comments[place]?.text ?? "")}
            >
              {number}
            </button>
          ) : (
            <small>{number}</small>
          )}
          <code>{text}</code>
          {places.has(place) && <CommentBox commit={commit} path={path} line={line} />}
        </div>
      );
    });
  }, [commented, mayComment, isOpen.value]);
  const total = (kind: string) => lines.filter((line) => kindOf(line) === kind).length;
  return (
    <details open={isOpen.value} onToggle={({ currentTarget }) => (isOpen.value = currentTarget.open)}>
      <summary>
        <b>{path}</b> <small>{listed(lines.length > 0 && `+${total("added")} −${total("removed")}`, ...notes)}</small>
      </summary>
      <div dir="ltr">{rows}</div>
    </details>
  );
}

const kindOf = ({ before, after }: ChangedLine): string =>
  before ? (after ? "kept" : "removed") : after ? "added" : "aside";

/** A file is one stop for Tab, however long it is. */
function moveByArrows(event: KeyboardEvent & { currentTarget: HTMLButtonElement }): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...(event.currentTarget.closest("details")?.querySelectorAll("button") ?? [])];
  buttons[buttons.indexOf(event.currentTarget) + step]?.focus();
}

/** Without `text`, it removes the comment. */
function write({ commit, path, line }: Place, text?: string): void {
  const review = reviewOf(commit);
  const comment = text === undefined ? undefined : { path, line, text };
  keepReview(commit, { ...review, comments: { ...review.comments, [placeOf(path, line)]: comment } });
}

function CommentBox(place: Place) {
  const box = useRef<HTMLTextAreaElement>(null);
  const name = placeOf(place.path, place.line);
  const text = reviewOf(place.commit).comments[name]?.text ?? "";
  useLayoutEffect(() => {
    if (!text) box.current?.focus();
  }, []);
  return (
    <textarea
      ref={box}
      rows={2}
      dir="auto"
      aria-label={`Your comment on ${name}`}
      value={text}
      onInput={({ currentTarget }) => write(place, currentTarget.value)}
      onKeyDown={({ key, currentTarget }) => {
        if (key !== "Escape") return;
        currentTarget.parentElement?.querySelector("button")?.focus();
        if (!text.trim()) write(place);
      }}
    />
  );
}
