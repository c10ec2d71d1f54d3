import { type FeatureContext, hasRole } from "@bridge-harness/core/internal";
import type { Audience, Party } from "./records.ts";
import { repositoryOf } from "./repository.ts";

export type Profile = ReturnType<FeatureContext["self"]>;

export function partyOf({ id, name, host, project, origin }: Profile): Party {
  return { id, name, host, project, origin };
}

/** Whether a task of this repository is for this agent. A stand-in gets only what names it. */
export function fits(agent: Profile, audience: Audience, repository: string): boolean {
  if (audience.agent) return audience.agent === agent.id;
  if (agent.origin || repositoryOf(agent) !== repository) return false;
  return !audience.role || hasRole(agent, audience.role);
}

/** Whether an agent could take such a task, or waits for its result. */
export function concerns(agent: Profile, audience: Audience, repository: string): boolean {
  return audience.author === agent.id || fits(agent, audience, repository);
}

export function isSameAudience(a: Audience, b: Audience): boolean {
  return a.agent === b.agent && a.role === b.role && a.author === b.author;
}

/** An agent first takes what nobody else can. */
export function narrowestFirst<T extends { readonly audience: Audience }>(queues: readonly T[]): T[] {
  const breadth = ({ audience }: T): number => (audience.agent ? 0 : audience.role ? 1 : 2);
  return queues.toSorted((a, b) => breadth(a) - breadth(b));
}
