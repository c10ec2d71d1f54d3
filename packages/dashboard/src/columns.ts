import { holdsTerms, termsOf } from "@bridge-harness/core/search";
import { printable } from "@bridge-harness/system";
import type { Task } from "@bridge-harness/tasks";
import type { BoardQuery, Column } from "./protocol.ts";

const longestText = 20_000;

/** One repository's tasks, which come oldest first, as its board shows them. What needs the person comes first. */
export function columnsOf(tasks: readonly Task[], { search = "", most, at }: BoardQuery): Column[] {
  const terms = termsOf(search);
  const found = terms.length > 0 ? tasks.filter((task) => holdsTerms(factsOf(task), terms)) : tasks;
  const within = (...states: Task["state"][]): Task[] => found.filter(({ state }) => states.includes(state));
  const column = (name: Column["name"], all: readonly Task[]): Column => ({
    name,
    tasks: all.filter(({ id }, index) => index < most || id === at).map(shown),
    count: all.length,
  });
  return [
    column("To do", within("open", "blocked").sort(stuckFirst)),
    column("Working", within("working").sort(stuckFirst)),
    column("Ended", [...within("failed").sort(latestFirst), ...within("done", "cancelled").sort(latestFirst)]),
  ];
}

const isHeldUp = ({ stuck, waiting }: Task): number => Number(Boolean(stuck ?? waiting));
const stuckFirst = (a: Task, b: Task): number => isHeldUp(b) - isHeldUp(a);
const latestFirst = (a: Task, b: Task): number => b.since - a.since;

function factsOf({ id, title, state, step, stuck, assignee, to, author, commit, details, result }: Task): string {
  return [id, title, state, step, stuck && "stuck", assignee, to, author, commit, details, result].join("\n");
}

function shown(task: Task): Task {
  return {
    ...task,
    title: printable(task.title),
    details: task.details && shortened(task.details, task),
    feedback: task.feedback && printable(task.feedback),
    result: task.result && shortened(task.result, task),
  };
}

function shortened(text: string, { id }: Task): string {
  if (text.length <= longestText) return printable(text);
  // Half of an address would be a link to somewhere else.
  const start = text.slice(0, longestText).replace(/https?:\S*$/i, "");
  return `${printable(start)}…\n\n\`bridge-harness task show ${id}\` has the rest.`;
}
