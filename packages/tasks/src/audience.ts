import { type FeatureContext, hasRole } from "@bridge-harness/core/internal";
import type { Audience, Board, Party, Queue } from "./records.ts";
import { repositoryOf } from "./repository.ts";

export type Profile = ReturnType<FeatureContext["self"]>;

export function partyOf({ id, name, host, project, origin }: Profile): Party {
  return { id, name, host, project, origin };
}

/** Whether a task of this repository is for this agent. A stand-in gets only what names it. */
export function fits(agent: Profile, audience: Audience, repository: string): boolean {
  if (audience.agent) return audience.agent === agent.id;
  if (agent.origin || repositoryOf(agent) !== repository) return false;
  return audience.role ? hasRole(agent, audience.role) : agent.duty !== "read";
}

/** Whether such a task may wake this agent. One for anybody wakes no conversation that is its person's own. */
export function isCalledFor(agent: Profile, audience: Audience, repository: string): boolean {
  if (!fits(agent, audience, repository)) return false;
  if (audience.agent) return true;
  if (audience.author === agent.id || agent.temporary) return false;
  return audience.role !== undefined || (agent.duty ? agent.duty === "work" : Boolean(agent.role));
}

/** Whether an agent could be woken for such a task, or waits for its result. */
export function concerns(agent: Profile, audience: Audience, repository: string): boolean {
  return audience.author === agent.id || isCalledFor(agent, audience, repository);
}

export function isSameAudience(a: Audience, b: Audience): boolean {
  return a.agent === b.agent && a.role === b.role && a.author === b.author;
}

export function queueOf(board: Board | undefined, audience: Audience): Queue | undefined {
  return board?.queues.find((queue) => isSameAudience(queue.audience, audience));
}

/** Whether a task of this author is open or being worked on. */
export function hasWorkFrom({ queues, holds }: Board, author: string): boolean {
  return [...queues, ...holds].some(({ audience }) => audience.author === author);
}

/** An agent first takes what nobody else can. */
export function narrowestFirst<T extends { readonly audience: Audience }>(queues: readonly T[]): T[] {
  const breadth = ({ audience }: T): number => (audience.agent ? 0 : audience.role ? 1 : 2);
  return queues.toSorted((a, b) => breadth(a) - breadth(b));
}
