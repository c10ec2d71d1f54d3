import type { Connection, RosterEntry } from "@bridge-harness/core";
import { computed, effect, signal, untracked } from "@preact/signals";
import QuickLRU from "quick-lru";
import { isPerson as isAnyPerson } from "../../src/people.ts";
import type { BoardSummary, Overview, Party, ServerEvent } from "../../src/protocol.ts";
import { stored } from "./drafts.ts";
import { isKept, reloadOnceAnswered } from "./pairing.ts";
import { serverGone } from "./server.ts";
import { Timeline } from "./timeline.ts";
import { go, linkTo, route } from "./view.ts";

const stream = signal<"opening" | "open" | "lost">("opening");
const connection = signal<Connection>({ connected: false });
/** Undefined until they have been read, which is not the same as empty. */
export const overview = signal<Overview | undefined>(undefined);
export const boards = signal<readonly BoardSummary[] | undefined>(undefined);
/** Changes with any task. */
export const boardsRevision = signal(0);
/** Ticks often enough for times that are shown in minutes. */
export const now = signal(Date.now());

/** The views that were open last, by link, so that going back finds each as it was left. */
const timelines = new QuickLRU<string, Timeline>({ maxSize: 5 });
export const timeline = signal(new Timeline(route.value));

export const agents = computed(() => overview.value?.agents ?? []);
export const agentsById = computed(() => new Map(agents.value.map((agent) => [agent.id, agent])));
export const needs = computed(() => overview.value?.needs ?? []);
/** Up to three messages are entries of their own. More are one entry, so that they bury no problem. */
export const entries = computed(() => {
  const mail = needs.value.filter(({ kind }) => kind === "mail");
  const problems = needs.value.filter(({ kind }) => kind !== "mail");
  const isGrouped = mail.length > 3;
  return { problems, mail, isGrouped, count: problems.length + (isGrouped ? 1 : mail.length) };
});
export const tasks = computed(() => boards.value?.flatMap(({ notable }) => notable) ?? []);

/** Which broker it is, while it can be reached. */
export const broker = computed(() =>
  stream.value === "open" && connection.value.connected ? connection.value.broker : undefined,
);

/** Why nothing new can be learned just now. */
export const outage = computed(() => {
  if (stream.value === "lost") return serverGone;
  return !connection.value.connected && connection.value.problem ? "The broker is away." : undefined;
});

/** What to add to `outage`, or why a part of the page is out of date without one. */
export const trouble = computed(() => {
  if (stream.value === "lost" && isKept) return "Reconnecting; what you see may be out of date.";
  if (stream.value === "lost") return "If it was stopped, run bridge-harness dashboard again and open the new address.";
  const state = connection.value;
  if (state.connected) return overview.value?.problem;
  return state.problem && `Reconnecting; what you see may be out of date. ${state.problem}`;
});

/** What stands in place of something that has not been read yet. */
export const unknown = computed(() => (outage.value ? `Not known. ${outage.value}` : "Loading…"));

export const isMe = (id: string): boolean => overview.value?.me.includes(id) ?? false;
export const isPerson = (who: Pick<RosterEntry, "id" | "host">): boolean => isAnyPerson(who) || isMe(who.id);

/** The rooms that an agent is in. Those of a repository are filed under its key. */
export function roomsOf({ rooms, project, repository = project }: RosterEntry): Extract<Party, { type: "room" }>[] {
  return rooms.map((room) => ({ type: "room", room, project: room.startsWith("repo:") ? repository : project }));
}

/** Goes to the newest messages of the view. */
export function showLatest(): void {
  if (timeline.value.newer.value === 0) {
    timeline.value.reader.follow();
    return;
  }
  const latest = { ...route.value, at: undefined, mark: undefined };
  timelines.delete(linkTo(latest));
  go(latest);
}

export function listen(): void {
  const events = new EventSource("api/events");
  events.onopen = () => {
    for (const each of timelines.values()) each.fallBehind();
    stream.value = "open";
  };
  events.onerror = () => {
    stream.value = "lost";
    if (isKept && events.readyState === EventSource.CLOSED) void reloadOnceAnswered();
  };
  events.onmessage = ({ data }) => receive(JSON.parse(data));
  effect(() => {
    const link = linkTo(route.value);
    const left = timeline.peek().route;
    // Each letter of a search is a view of its own, which must not push out the one that was being read.
    const isRefined = left.search !== route.value.search && linkTo({ ...left, search: route.value.search }) === link;
    if (left.search && isRefined) timelines.delete(linkTo(left));
    const shown = timelines.get(link) ?? new Timeline(route.value);
    timelines.set(link, shown);
    timeline.value = shown;
    if (broker.value && !route.value.show) void untracked(() => shown.recover());
  });
  effect(() => {
    document.title = `${entries.value.count > 0 ? `(${entries.value.count}) ` : ""}bridge-harness`;
  });
  setInterval(() => {
    now.value = Date.now();
    if (broker.value && timeline.value.problem.value) void timeline.value.recover();
  }, 10_000);
}

function receive(event: ServerEvent): void {
  if (event.type === "connection") connection.value = event.connection;
  else if (event.type === "overview") overview.value = event.overview;
  else if (event.type === "boards") [boards.value, boardsRevision.value] = [event.boards, event.revision];
  else if (event.type === "deliveries") for (const each of timelines.values()) each.update(event.deliveries);
  else {
    stored(event.message.id);
    for (const each of timelines.values()) each.add(event.message);
    const { newer, reader } = timeline.value;
    if (newer.value > 0 && reader.isFollowing.value) showLatest();
  }
}
