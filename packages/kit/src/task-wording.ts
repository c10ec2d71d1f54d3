import type { Agent } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import { isCalledFor, type Task, type TaskEdit } from "@bridge-harness/tasks/internal";
import { isBudgetReason } from "@bridge-harness/usage/internal/feature";

const stepWords = { check: "being checked", review: "in review", land: "being landed" };

/** A task's state in a few words, with nothing that a peer wrote but names. */
export function describeTask(task: Task): string {
  const { state, assignee, to, after, attempts, stuck, step, waiting, rounds, landed, commit } = task;
  const done = landed === false ? `done, not landed, by ${assignee}` : `done by ${assignee}`;
  const parts = [
    state === "working" ? `working, held by ${assignee}` : state === "done" ? done : state,
    landed && `landed as ${commit?.slice(0, 10)}`,
    step && !stuck && (waiting ? `waiting ${waiting}` : stepWords[step]),
    rounds && `sent back ${rounds === 1 ? "once" : `${rounds} times`}`,
    to && (state === "open" || state === "blocked") && `for ${to}`,
    state === "blocked" && !stuck && `after ${after.slice(0, 10).join(", ")}${after.length > 10 ? " and more" : ""}`,
    attempts > (state === "open" ? 0 : 1) && `begun ${attempts === 1 ? "once" : `${attempts} times`}`,
    stuck && `stuck: ${stuck}`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** Says what a new task waits for, so that a mistyped role does not go unnoticed. */
export async function describeAdded(author: Agent, task: Task): Promise<string> {
  const { id, state, to, stuck, repository } = task;
  if (stuck) return `Added task ${id}, which cannot start: ${stuck}.`;
  const added = `Added task ${id}${state === "blocked" ? `, to start after ${task.after.join(", ")}` : ""}.`;
  const role = to?.startsWith("role:") ? to.slice("role:".length) : undefined;
  // The task is stored, and an error here would have it added again.
  const [roster] = await Promise.allSettled([author.agents()]);
  if (roster.status === "rejected") return added;
  const online = roster.value.filter(
    ({ status, understands }) => status !== "offline" && understands?.includes("tasks"),
  );
  const called = online.filter((agent) =>
    to && !role ? agent.name === to : isCalledFor(agent, { role, author: author.self.id }, repository),
  );
  const [first] = called;
  if (first && called.every(({ reason }) => reason && isBudgetReason(reason)))
    return `${added} It waits for ${quote(first.name)}: ${first.reason}.`;
  if (to && !role)
    return online.some(({ name }) => name === to) ? added : `${added} It waits for ${quote(to)}, which is offline.`;
  const others = online.filter(
    (agent) =>
      agent.repository === repository && agent.id !== author.self.id && agent.host !== "human" && !agent.origin,
  );
  if (others.some((agent) => isCalledFor(agent, { role, author: author.self.id }, repository))) return added;
  if (others.length === 0 && !role) return `${added} It waits, as no other agent of this repository is online.`;
  if (!role) {
    const names = others.slice(0, 10).map(({ name }) => quote(name));
    return `${added} It waits, as no agent that is online was started for work or has a role. Edit it to be for one of ${names.join(", ")}, or have one take it.`;
  }
  const roles = [...new Set(others.flatMap((agent) => (agent.role ? quote(agent.role) : [])))].slice(0, 10);
  return `${added} It waits, as no other agent of this repository that is online has the role ${quote(role)}. Their roles: ${roles.join(", ") || "none"}.`;
}

/** An edit as a model or a person types it. What is left empty stays as it is, and `after: none` waits for nothing. */
export function typedEdit({ title, details, to, after = [] }: TaskEdit): TaskEdit {
  const waits = after.join("").trim().toLowerCase();
  return {
    title: title?.trim() || undefined,
    details: details?.trim() || undefined,
    to: to?.trim() || undefined,
    after: waits === "" ? undefined : waits === "none" ? [] : after,
  };
}
