import { fold, hasRole } from "@bridge-harness/core/internal";

interface Candidate {
  readonly name: string;
  readonly id?: string;
  readonly role?: string;
}

const roleIn = (wanted: string): string | undefined => /^role\s*:(.+)/i.exec(wanted)?.[1];

export const isPerson = (wanted: string): boolean => fold(wanted) === "user";

/**
 * The entries of `work.review`, in the order in which they are asked. Each needs a reviewer of its own, so a name goes
 * before a role that its agent could also fill. The person is last, and is asked only about what the agents approved.
 */
export function reviewersIn(review: string | readonly string[] = []): string[] {
  const all = [review].flat();
  const named = [...new Map(all.filter((each) => !roleIn(each)).map((each) => [fold(each), each])).values()];
  return [...named.filter((each) => !isPerson(each)), ...all.filter(roleIn), ...named.filter(isPerson)];
}

export function fitsReviewer(agent: Candidate, wanted: string): boolean {
  const role = roleIn(wanted);
  return role ? hasRole(agent, role) : [agent.name, agent.id ?? ""].map(fold).includes(fold(wanted));
}

/** The entries that would be left without a reviewer, if these agents were all that there are. */
export function missingReviewers(
  review: string | readonly string[] | undefined,
  agents: readonly Candidate[],
): string[] {
  const free = new Set(agents);
  return reviewersIn(review).filter((wanted) => {
    const found = [...free].find((agent) => fitsReviewer(agent, wanted));
    return !isPerson(wanted) && !(found && free.delete(found));
  });
}
