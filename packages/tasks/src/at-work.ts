// What an agent is working on, for those that count what a task costs.
import type { Agent, Message } from "@bridge-harness/core";
import { tasks } from "./feature.ts";
import { repositoryOf } from "./repository.ts";

interface TaskName {
  readonly repository: string;
  readonly id: string;
}

/** The task that a message asks its reader to build, mend or review. */
export function taskToWorkOn({ parts, origin }: Message): TaskName | undefined {
  const part = parts?.tasks;
  if (origin || typeof part !== "object" || !part || !("handover" in part || "review" in part)) return undefined;
  if (!("id" in part && "repository" in part)) return undefined;
  const { id, repository } = part;
  return typeof id === "string" && typeof repository === "string" && id && repository ? { repository, id } : undefined;
}

/** The task that an agent holds and has yet to call done. */
export async function heldBy(agent: Agent): Promise<(TaskName & { readonly since: number }) | undefined> {
  const { boardSchema } = await import("./records.ts");
  const repository = repositoryOf(agent.self);
  const board = await agent.recordsOf(tasks, "board", boardSchema).get([repository]);
  const hold = board?.holds.find((each) => each.agent === agent.self.id && !each.step && !each.isAside);
  return hold && { repository, id: hold.task, since: hold.since };
}
