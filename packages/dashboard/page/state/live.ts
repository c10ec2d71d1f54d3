import type { Connection, RosterEntry } from "@bridge-harness/core";
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Overview, ServerEvent } from "../../src/protocol.ts";
import { Timeline } from "./timeline.ts";
import { view } from "./view.ts";

export const stream = signal<"opening" | "open" | "lost">("opening");
export const connection = signal<Connection>({ connected: false });
export const overview = signal<Overview | undefined>(undefined);
export const timeline = signal(new Timeline(view.value));
/** Ticks often enough for times that are shown in minutes. */
export const now = signal(Date.now());

export const agents = computed(() => overview.value?.agents ?? []);
export const agentsById = computed(() => new Map(agents.value.map((agent) => [agent.id, agent])));
export const needs = computed(() => overview.value?.needs ?? []);

/** What is wrong with an agent. Having written to the person is nothing wrong. */
export function troubleOf({ id }: RosterEntry): string | undefined {
  return needs.value.find(({ kind, agent }) => agent.id === id && kind !== "mail" && kind !== "request")?.summary;
}

/** Starts again from the newest messages. */
export function reload(): void {
  timeline.value = new Timeline(view.value);
  void timeline.value.loadOlder();
}

/** History is read only while the stream is open, and again whenever it reopens, so nothing falls between the two. */
export function listen(): void {
  const events = new EventSource("api/events");
  events.onopen = () => {
    stream.value = "open";
  };
  events.onerror = () => {
    stream.value = "lost";
  };
  events.onmessage = ({ data }) => receive(JSON.parse(data));
  effect(() => {
    if (view.value && stream.value === "open") untracked(reload);
  });
  effect(() => {
    document.title = `${needs.value.length > 0 ? `(${needs.value.length}) ` : ""}bridge-harness`;
  });
  setInterval(() => {
    now.value = Date.now();
  }, 10_000);
}

function receive(event: ServerEvent): void {
  const shown = timeline.value;
  if (event.type === "overview") overview.value = event.overview;
  else if (event.type === "deliveries") shown.update(event.deliveries);
  else if (event.type === "message") {
    shown.add(event.message);
    if (shown.overgrown && shown.pinnedTo.value === undefined) reload();
  } else {
    connection.value = event.connection;
    if (event.connection.connected && shown.problem.value) void shown.loadOlder();
  }
}
