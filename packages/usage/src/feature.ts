import type { Agent, Feature, FeatureContext } from "@bridge-harness/core";
import type { Books } from "./counts/books.ts";
import type { ModelRequest, Quota } from "./counts/request.ts";

interface Counting {
  count(requests: readonly ModelRequest[]): Promise<void>;
  noteQuota(quota: readonly Quota[]): Promise<void>;
}

/** Every agent that `connect` makes has it. */
export const usage: Feature<Counting> = { name: "usage", start };

/**
 * Counts requests that an agent's host has made, and resolves once the broker has them. A request counts once, however
 * often it is given, and with its largest figures. An empty list says that the agent is counted and has spent nothing.
 */
export async function countRequests(agent: Agent, requests: readonly ModelRequest[]): Promise<void> {
  await agent.feature(usage).count(requests);
}

/** Replaces what is known of the subscription that an agent uses. */
export async function noteQuota(agent: Agent, quota: readonly Quota[]): Promise<void> {
  await agent.feature(usage).noteQuota(quota);
}

function start(context: FeatureContext): Counting {
  let books: Promise<Books> | undefined;
  const load = (): Promise<Books> => (books ??= import("./counts/books.ts").then(({ Books }) => new Books(context)));
  return {
    count: async (requests) => (await load()).count(requests, () => undefined),
    noteQuota: async (quota) => (await load()).noteQuota(quota),
  };
}
