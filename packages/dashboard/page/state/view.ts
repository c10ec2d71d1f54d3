import type { Message } from "@bridge-harness/core";
import { signal } from "@preact/signals";
import type { Party, View } from "../../src/protocol.ts";

/** It lives in the address, so that links, reloading and the back button work. */
export const view = signal(viewInAddress());

/** The one that a narrow window shows. */
export const pane = signal<"agents" | "messages" | "activity">("messages");

addEventListener("hashchange", () => {
  view.value = viewInAddress();
  pane.value = "messages";
});

function viewInAddress(): View {
  const fields = new URLSearchParams(location.hash.slice(1));
  const field = (name: string) => fields.get(name) || undefined;
  return {
    project: field("project"),
    room: field("room"),
    agents: fields.getAll("agent"),
    thread: field("thread"),
    search: field("search"),
  };
}

export function linkTo({ agents = [], ...rest }: Partial<View>): string {
  const fields = new URLSearchParams(agents.map((id) => ["agent", id]));
  for (const [name, value] of Object.entries(rest)) if (value) fields.set(name, value);
  fields.sort();
  return `#${fields}`;
}

/** A room's messages if one of the parties is a room, and otherwise those that all of them have a part in. */
export function viewOf(...parties: readonly Party[]): Partial<View> {
  const room = parties.find((party) => party.type === "room");
  if (room) return { project: room.project, room: room.room };
  return { agents: parties.flatMap((party) => (party.type === "agent" ? party.id : [])) };
}

/** The current view but for its search, as a link. */
export const place = (): string => linkTo({ ...view.value, search: undefined });

export function search(words: string): void {
  history.replaceState(null, "", linkTo({ ...view.value, search: words.trim() }));
  view.value = viewInAddress();
  pane.value = "messages";
}

/** Projects are the same if they differ only in case or spacing. */
export const projectKey = (name: string): string => name.trim().toLowerCase().normalize("NFC").replace(/\s+/g, "-");

/** Whether a live message belongs with what the server finds for this view. */
export function includes({ project, room, agents, thread, search = "" }: View, message: Message): boolean {
  const { from, to } = message;
  const content = search && message.content.toLowerCase();
  return (
    (!thread || (message.thread ?? message.id) === thread) &&
    (!room || (to.type === "room" && to.room === room)) &&
    (!project || projectKey(to.type === "room" ? to.project : from.project) === projectKey(project)) &&
    agents.every((id) => from.id === id || (to.type === "agent" && to.id === id)) &&
    search
      .toLowerCase()
      .split(/\s+/)
      .every((word) => content.includes(word))
  );
}
