import type { FeatureContext } from "@bridge-harness/core/internal";
import * as z from "zod/mini";
import { isCalledFor } from "./audience.ts";
import type { Audience } from "./records.ts";

/** By repository and role: agents that were last found free. It is only a hint, which saves reading every profile. */
const shortlistSchema = z.object({ role: z.string(), agents: z.array(z.string()) });
const shortlistLength = 8;

export interface Search {
  readonly repository: string;
  readonly audience: Audience;
  readonly excused: ReadonlySet<string>;
  readonly wanted: number;
}

type Found = Record<"free" | "occupied" | "offline", string[]>;

/** Agents that such a task may wake. If fewer than `wanted` are free, `occupied` has all the others that are online. */
export async function findCandidates(context: FeatureContext, search: Search): Promise<Found> {
  const { nudges } = context;
  const { repository, audience, excused, wanted } = search;
  const { role = "*" } = audience;
  const shortlists = context.records("shortlist", shortlistSchema);
  const listed = (await shortlists.get([repository, role]))?.agents ?? [];
  const free: string[] = [];
  for (const id of listed.filter((each) => !excused.has(each))) {
    const [profile, [state]] = await Promise.all([nudges.profileOf(id), nudges.statesOf([id])]);
    if (state === "free" && profile && isCalledFor(profile, audience, repository)) free.push(id);
    if (free.length === wanted) return { free, occupied: [], offline: [] };
  }

  const ids = (await nudges.agents())
    .filter((agent) => isCalledFor(agent, audience, repository) && !excused.has(agent.id))
    .sort((a, b) => b.seenAt - a.seenAt)
    .map(({ id }) => id);
  const found: Found = { free: [], occupied: [], offline: [] };
  for (let count = shortlistLength; ids.length > 0 && found.free.length < shortlistLength; count *= 2) {
    const some = ids.splice(0, count);
    const states = await nudges.statesOf(some);
    for (const [index, id] of some.entries()) found[states[index] ?? "offline"].push(id);
  }
  const agents = [...new Set([...found.free, ...listed])].slice(0, shortlistLength);
  if (agents.some((id) => !listed.includes(id))) await shortlists.put([repository, role], { role, agents });
  return found;
}

export async function forgetShortlists(context: FeatureContext, repository: string): Promise<void> {
  const shortlists = context.records("shortlist", shortlistSchema);
  for (const { role } of await shortlists.list([repository])) await shortlists.put([repository, role], undefined);
}
