import type { Message } from "@bridge-harness/core";
import { holdsTerms, termsOf } from "@bridge-harness/core/search";
import { computed, signal } from "@preact/signals";
import type { Party, View } from "../../src/protocol.ts";

/** All that the address says, so that links, reloading and the back button work. */
export interface Route extends View {
  /** The id of a message to show and mark, or on the board of a task. */
  readonly at?: string;
  /** The search that led to it. */
  readonly mark?: string;
  /** `tasks` shows the board in place of messages, and `report` the report. */
  readonly show?: string;
  readonly repository?: string;
  /** The id of a task of that repository whose change fills the page. */
  readonly change?: string;
}

export const route = signal(routeInAddress());

/** What is being looked at, whatever is searched for or marked in it, as a link. */
export const place = computed(() => {
  const { search, at, mark, repository, change, ...rest } = route.value;
  return linkTo(rest);
});

/** The one that a narrow window shows. */
export const pane = signal<"needs" | "agents" | "main" | "activity">("main");

function arrive(): void {
  route.value = routeInAddress();
  pane.value = "main";
}

addEventListener("hashchange", arrive);
// A link to where the reader already is changes no address.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a[href^='#']")) pane.value = "main";
});

function routeInAddress(): Route {
  const fields = new URLSearchParams(location.hash.slice(1));
  const field = (name: string) => fields.get(name) || undefined;
  return {
    project: field("project"),
    room: field("room"),
    agents: fields.getAll("agent"),
    thread: field("thread"),
    search: field("search"),
    at: field("at"),
    mark: field("mark"),
    show: field("show"),
    repository: field("repository"),
    change: field("change"),
  };
}

export function linkTo({ agents = [], ...rest }: Partial<Route>): string {
  const fields = new URLSearchParams(agents.map((id) => ["agent", id]));
  for (const [name, value] of Object.entries(rest)) if (value) fields.set(name, value);
  fields.sort();
  return `#${fields}`;
}

export function go(to: Partial<Route>, how: "pushState" | "replaceState" = "pushState"): void {
  if (linkTo(to) !== linkTo(route.value)) history[how](null, "", linkTo(to));
  arrive();
}

/** Adds to the address of what is already shown. It is no step in the browser's history. */
export function amend(change: Partial<Route>): void {
  route.value = { ...route.value, ...change };
  history.replaceState(null, "", linkTo(route.value));
}

/** A search is one step in the browser's history, however it is refined. */
export function search(words: string): void {
  const { at, mark, change, ...view } = route.value;
  // The report has nothing to search, and most of it is about tasks.
  go({ ...view, show: view.show && "tasks", search: words.trim() }, view.search ? "replaceState" : "pushState");
}

/** A room's messages if one of the parties is a room, and otherwise those that all of them have a part in. */
export function viewOf(...parties: readonly Party[]): Partial<View> {
  const room = parties.find((party) => party.type === "room");
  if (room) return { project: room.project, room: room.room };
  return { agents: parties.flatMap((party) => (party.type === "agent" ? party.id : [])) };
}

export const keyOf = (party: Party): string => linkTo(viewOf(party));

export const senderOf = ({ from: { id, name } }: Message): Party => ({ type: "agent", id, name });

/** Projects are the same if they differ only in case or spacing. */
export const projectKey = (name: string): string => name.trim().toLowerCase().normalize("NFC").replace(/\s+/g, "-");

/** Whether a live message belongs with what the server finds for this view. `thread` is that of its first message. */
export function includes({ project, room, agents, thread, search = "" }: View, message: Message): boolean {
  const { id, from, to, answers = [] } = message;
  const projects =
    to.type === "agent" ? [from.project] : [to.project, ...(to.room.startsWith("repo:") ? [from.project] : [])];
  return (
    (!thread || [message.thread ?? id, ...answers].includes(thread)) &&
    (!room || (to.type === "room" && to.room === room)) &&
    (!project || projects.map(projectKey).includes(projectKey(project))) &&
    agents.every((agent) => from.id === agent || (to.type === "agent" && to.id === agent)) &&
    holdsTerms(message.content, termsOf(search))
  );
}
