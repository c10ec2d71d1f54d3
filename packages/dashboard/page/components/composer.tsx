import type { Message } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Party } from "../../src/protocol.ts";
import { excerpt, labelOf } from "../format.ts";
import { agents, timeline } from "../state/live.ts";
import { call, causeOf } from "../state/server.ts";
import { linkTo, place, view, viewOf } from "../state/view.ts";

interface Props {
  readonly suggested: Party | undefined;
  readonly answering: Message | undefined;
  onAnswered(): void;
}

/** By place, so that looking at something else loses no text. */
const drafts = new Map<string, string>();

const keyOf = (party: Party): string => linkTo(viewOf(party));

/** A room is answered in the room. Following up on what a person or the bridge wrote goes to the one who got it. */
function replyAddress({ from, to, kind }: Message): Party {
  if (to.type === "room" || from.host === "human" || kind === "notice") return to;
  return { type: "agent", id: from.id, name: from.name };
}

function everyAddress(): Party[] {
  return agents.value.flatMap(({ id, name, host, project, rooms }): Party[] => [
    ...rooms.map((room): Party => ({ type: "room", project, room })),
    ...(host === "human" ? [] : [{ type: "agent", id, name } as const]),
  ]);
}

export function Composer({ suggested, answering, onAnswered }: Props) {
  const here = place();
  const box = useRef<HTMLTextAreaElement>(null);
  const text = useSignal(drafts.get(here) ?? "");
  const chosen = useSignal<Party | undefined>(undefined);
  const sending = useSignal(false);
  const outcome = useSignal<{ readonly failed: boolean; readonly text: string } | undefined>(undefined);
  useEffect(() => {
    if (!answering) return;
    chosen.value = undefined;
    box.current?.focus();
  }, [answering]);

  // In a thread, what is written answers its first message unless another is picked.
  const parent = answering ?? timeline.value.messages.value.find(({ id }) => id === view.value.thread);
  const to = chosen.value ?? (parent ? replyAddress(parent) : suggested);
  const addresses = new Map([...everyAddress(), ...(to ? [to] : [])].map((party) => [keyOf(party), party]));

  function write(value: string) {
    text.value = value;
    drafts.set(here, value);
  }

  async function send(event: Event) {
    event.preventDefault();
    if (sending.value || text.value.trim() === "") return;
    sending.value = true;
    try {
      if (!to) throw new Error("Choose whom to write to.");
      const { caveat } = await call("send", { to, text: text.value, replyTo: parent?.id ?? view.value.thread });
      outcome.value = caveat ? { failed: false, text: caveat } : undefined;
      chosen.value = answering ? undefined : to;
      write("");
      onAnswered();
    } catch (error) {
      outcome.value = { failed: true, text: causeOf(error) };
    } finally {
      sending.value = false;
    }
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
    <form class="composer" onSubmit={send}>
      {answering && (
        <p class="answering">
          <span>{`Replying to ${excerpt(answering)}`}</span>
          <button type="button" class="quiet" onClick={onAnswered}>
            Cancel
          </button>
        </p>
      )}
      <textarea
        ref={box}
        rows={1}
        aria-label="Message"
        aria-keyshortcuts="w"
        placeholder={to ? `Write to ${labelOf(to)}` : "Write to an agent or a room"}
        value={text.value}
        readOnly={sending.value}
        onInput={({ currentTarget }) => write(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !event.shiftKey && !event.isComposing) void send(event);
          if (event.key !== "Escape") return;
          if (answering) onAnswered();
          else event.currentTarget.blur();
        }}
      />
      <select
        aria-label="Recipient"
        value={to ? keyOf(to) : ""}
        onChange={({ currentTarget }) => (chosen.value = addresses.get(currentTarget.value))}
      >
        {!to && <option value="">To…</option>}
        <optgroup label="Agents">{options("agent")}</optgroup>
        <optgroup label="Rooms">{options("room")}</optgroup>
      </select>
      <button type="submit" class="primary" disabled={sending.value || text.value.trim() === ""}>
        Send
      </button>
      <output class={outcome.value?.failed ? "failed" : ""}>{outcome.value?.text}</output>
    </form>
  );
}
