import { useEffect, useRef } from "preact/hooks";
import { agents, connection, needs, overview, stream } from "../state/live.ts";
import { act, failure, serverGone } from "../state/server.ts";
import { pane, place, search, view } from "../state/view.ts";
import { Activity } from "./activity.tsx";
import { Conversation } from "./conversation.tsx";
import { Roster } from "./roster.tsx";

export function App() {
  return (
    <div class="app" data-pane={pane.value}>
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" /> <span>bridge-harness</span>
        </h1>
        <Search key={place()} />
        <Pulse />
      </header>
      <Notices />
      <nav class="panes" aria-label="Panes">
        {(["agents", "messages", "activity"] as const).map((name) => (
          <button key={name} type="button" aria-pressed={pane.value === name} onClick={() => (pane.value = name)}>
            {name}
            {name === "activity" && needs.value.length > 0 && <b class="badge alarm">{needs.value.length}</b>}
          </button>
        ))}
      </nav>
      <Roster />
      <Conversation />
      <Activity />
    </div>
  );
}

function Search() {
  const box = useRef<HTMLInputElement>(null);
  const timer = useRef(0);
  const words = view.value.search ?? "";
  useEffect(() => {
    if (box.current && box.current.value.trim() !== words) box.current.value = words;
  }, [words]);
  useEffect(() => {
    const shortcuts = (event: KeyboardEvent) => {
      const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
      if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
      const field = { "/": box.current, w: document.querySelector("textarea") }[event.key];
      if (!field) return;
      event.preventDefault();
      field.focus();
    };
    addEventListener("keydown", shortcuts);
    return () => {
      removeEventListener("keydown", shortcuts);
      clearTimeout(timer.current);
    };
  }, []);
  return (
    <search>
      <input
        ref={box}
        type="search"
        aria-label="Search messages"
        aria-keyshortcuts="/"
        placeholder={place() === "#" ? "Search all messages" : "Search this view"}
        onInput={({ currentTarget }) => {
          clearTimeout(timer.current);
          timer.current = window.setTimeout(() => search(currentTarget.value), 200);
        }}
      />
      <kbd>/</kbd>
    </search>
  );
}

function Pulse() {
  const broker = stream.value === "open" && connection.value.connected ? connection.value.broker : undefined;
  const online = agents.value.filter(({ status }) => status !== "offline");
  const busy = online.filter(({ status }) => status === "busy");
  const paused = overview.value?.pausedForAll ?? false;
  return (
    <>
      <p class="pulse" title={broker}>
        <i class={`dot ${broker ? "idle" : "offline"}`} />
        {broker ? `${online.length} online · ${busy.length} busy` : "Not connected"}
      </p>
      <button type="button" disabled={!broker} onClick={() => act("wakes", { paused: !paused })}>
        {paused ? "Resume all" : "Pause all"}
      </button>
    </>
  );
}

function outage(): string | undefined {
  if (stream.value === "lost") {
    return `${serverGone} If it was stopped, run bridge-harness dashboard again and open the new address.`;
  }
  const broker = connection.value;
  if (broker.connected) return overview.value?.problem;
  return broker.problem && `The broker is away. Reconnecting; what you see may be out of date. ${broker.problem}`;
}

function Notices() {
  return (
    <div class="notices">
      {outage() && (
        <p class="notice alarm" role="alert">
          {outage()}
        </p>
      )}
      {failure.value && (
        <p class="notice alarm" role="alert">
          {failure.value}
          <button type="button" onClick={() => (failure.value = undefined)}>
            Dismiss
          </button>
        </p>
      )}
      {overview.value?.pausedForAll && (
        <p class="notice" role="status">
          Wakes are paused. Mail is still stored, and wakes its agent when you resume.
        </p>
      )}
    </div>
  );
}
