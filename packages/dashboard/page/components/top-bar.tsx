import { useEffect, useRef } from "preact/hooks";
import { agents, broker, isPerson, overview } from "../state/live.ts";
import { act } from "../state/outcomes.ts";
import { place, route, search } from "../state/view.ts";
import { Action } from "./controls.tsx";

export function TopBar() {
  const online = agents.value.filter((agent) => agent.status !== "offline" && !isPerson(agent));
  const busy = online.filter(({ status }) => status === "busy");
  const paused = overview.value?.pausedForAll ?? false;
  const note = paused ? "Wakes are on for every agent, also any that was paused by itself before." : undefined;
  return (
    <header class="top">
      <h1>
        <img src="icon.svg" alt="" /> <span>bridge-harness</span>
      </h1>
      <Search />
      <p class="pulse" title={broker.value}>
        <i class={`dot ${broker.value ? "idle" : "offline"}`} />
        {broker.value ? `${online.length} online · ${busy.length} busy` : "Not connected"}
      </p>
      <Action
        label={paused ? "Resume all" : "Pause all"}
        disabled={!broker.value || !overview.value}
        run={(what) => act(what, "wakes", { paused: !paused }, note)}
      />
    </header>
  );
}

function Search() {
  const box = useRef<HTMLInputElement>(null);
  const timer = useRef(0);
  useEffect(() => {
    const arrive = () => {
      clearTimeout(timer.current);
      if (box.current) box.current.value = route.value.search ?? "";
    };
    const shortcuts = (event: KeyboardEvent) => {
      const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
      if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
      const field = { "/": box.current, w: document.querySelector<HTMLElement>("[aria-keyshortcuts=w]") }[event.key];
      if (!field) return;
      event.preventDefault();
      field.focus();
    };
    arrive();
    addEventListener("hashchange", arrive);
    addEventListener("keydown", shortcuts);
    return () => {
      removeEventListener("hashchange", arrive);
      removeEventListener("keydown", shortcuts);
    };
  }, []);
  return (
    <search>
      <input
        ref={box}
        type="search"
        dir="auto"
        aria-label={route.value.show ? "Search tasks" : "Search messages"}
        aria-keyshortcuts="/"
        placeholder={`Search ${route.value.show ? "tasks" : place.value === "#" ? "all messages" : "this view"}`}
        onInput={({ currentTarget }) => {
          clearTimeout(timer.current);
          timer.current = window.setTimeout(() => search(currentTarget.value), 200);
        }}
      />
      <kbd>/</kbd>
    </search>
  );
}
