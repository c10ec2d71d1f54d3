import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Party } from "../../src/protocol.ts";
import { labelOf } from "../format.ts";
import { type Addressing, type Draft, draftAt, dropIfEmpty, edit, send } from "../state/drafts.ts";
import { agents, isMe, roomsOf } from "../state/live.ts";
import { isPending } from "../state/outcomes.ts";
import { keyOf } from "../state/view.ts";

const mostRows = 10;
const isFocusWanted = signal(false);

/** Also when the composer has yet to be drawn. */
export function focusComposer(): void {
  isFocusWanted.value = true;
}

function everyAddress(): Party[] {
  return agents.value.flatMap((agent): Party[] => [
    ...roomsOf(agent),
    ...(isMe(agent.id) ? [] : [{ type: "agent", id: agent.id, name: agent.name } as const]),
  ]);
}

export function Composer({ place, suggested }: { place: string; suggested: Addressing }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const { text, quoted, to = suggested.to, replyTo = suggested.replyTo } = draftAt(place);
  const isSending = isPending(place);
  const addresses = new Map([...everyAddress(), ...(to ? [to] : [])].map((party) => [keyOf(party), party]));
  useLayoutEffect(() => {
    if (isFocusWanted.value) box.current?.focus();
    isFocusWanted.value = false;
  }, [isFocusWanted.value]);
  useLayoutEffect(() => {
    const leave = () => dropIfEmpty(place);
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
    };
  }, [place]);

  /** The recipient that is shown becomes the draft's own as soon as anything is written. */
  const change = (fields: Partial<Draft>) => edit(place, { to, replyTo, ...fields });
  const cancelReply = () => change({ replyTo: undefined, quoted: undefined, isPicked: false });

  function submit(event: Event) {
    event.preventDefault();
    if (!draftAt(place).to) change({});
    void send(place);
  }

  const options = (type: Party["type"]) =>
    [...addresses]
      .filter(([, party]) => party.type === type)
      .map(([key, party]) => (
        <option key={key} value={key}>
          {party.type === "room" ? `#${party.room} (${party.project})` : party.name}
        </option>
      ));

  return (
    <form class="composer" onSubmit={submit}>
      <p class="answering">
        <b>{to ? `To ${labelOf(to)}` : "To nobody yet"}</b>
        {quoted && <span class="excerpt">{`Replying to ${quoted}`}</span>}
        {quoted && (
          <button type="button" class="quiet" onClick={cancelReply}>
            Cancel
          </button>
        )}
      </p>
      <textarea
        ref={box}
        rows={Math.min(text.split("\n").length, mostRows)}
        dir="auto"
        aria-label="Message"
        aria-keyshortcuts="w"
        placeholder={to ? `Write to ${labelOf(to)}` : "Write a message"}
        value={text}
        readOnly={isSending}
        onInput={({ currentTarget }) => change({ text: currentTarget.value })}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
          if (event.key !== "Escape") return;
          if (quoted) cancelReply();
          else event.currentTarget.blur();
        }}
      />
      <select
        aria-label="Recipient"
        value={to ? keyOf(to) : ""}
        disabled={isSending}
        onChange={({ currentTarget }) => change({ to: addresses.get(currentTarget.value), isPicked: true })}
      >
        {!to && <option value="">To…</option>}
        <optgroup label="Agents">{options("agent")}</optgroup>
        <optgroup label="Rooms">{options("room")}</optgroup>
      </select>
      <button type="submit" class="primary" disabled={isSending || text.trim() === ""}>
        {isSending ? "Sending…" : "Send"}
      </button>
    </form>
  );
}
