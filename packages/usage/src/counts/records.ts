// What the broker keeps. Only the holder of an agent's id writes that agent's records, so no lock is needed.
import type { Bridge, FeatureRecords, Key } from "@bridge-harness/core";
import * as z from "zod/mini";
import { namespace } from "./namespace.ts";
import type { Quota } from "./request.ts";
import { type Tally, tallySchema } from "./tally.ts";

/** How an agent, an observer and an inspection each read the records. */
export type Tables = <T extends object>(
  name: string,
  schema: z.ZodMiniType<T>,
) => Pick<FeatureRecords<T>, "get" | "list">;

export function tablesOf(bridge: Bridge): Tables {
  return (name, schema) => bridge.recordsOf(namespace, name, schema);
}

export interface TaskName {
  readonly repository: string;
  readonly id: string;
}

/** What one agent spent in one minute on one task, or on none. */
export interface Minute {
  /** The time of its last request. */
  readonly at: number;
  readonly task?: TaskName;
  readonly tallies: readonly Tally[];
}

/** A request as it was counted. */
export interface Counted {
  readonly digest: string;
  readonly at: number;
  readonly task?: TaskName;
  readonly tally: Tally;
}

/** All that an agent has spent, which is what budgets go by. By team and agent. */
export interface Account {
  readonly agent: string;
  readonly team?: string;
  /** Those that it first had, so that an agent cannot leave a budget by changing them. */
  readonly name: string;
  readonly project: string;
  readonly revision: number;
  readonly tallies: readonly Tally[];
  readonly quota?: readonly Quota[];
  readonly at: number;
}

/** One agent's requests of one hour, by day, hour and agent. Ids and sums change in one write, so nothing counts twice. */
export interface Sheet {
  readonly hour: number;
  readonly agent: string;
  readonly name: string;
  readonly repository?: string;
  readonly minutes: readonly Minute[];
  /** The digests of the requests' ids, end to end. */
  readonly digests: string;
  /** The last few, whose figures may still grow. */
  readonly latest: readonly Counted[];
  /** As of this write. It mends the account of an agent that was killed between writing the two. */
  readonly account: Account;
}

export const hourMs: number = 60 * 60 * 1000;
export const dayMs: number = 24 * hourMs;
export const keptDays = 90;

const text = z.string().check(z.minLength(1));
const task = z.optional(z.object({ repository: text, id: text }));
const tallies = z.array(tallySchema);

export const accountSchema: z.ZodMiniType<Account> = z.object({
  agent: text,
  team: z.optional(text),
  name: text,
  project: text,
  revision: z.int(),
  tallies,
  quota: z.optional(z.array(z.object({ window: text, usedPercent: z.number(), resetsAt: z.optional(z.number()) }))),
  at: z.number(),
});

export const sheetSchema: z.ZodMiniType<Sheet> = z.object({
  hour: z.int(),
  agent: text,
  name: text,
  repository: z.optional(text),
  minutes: z.array(z.object({ at: z.number(), task, tallies })),
  digests: z.string(),
  latest: z.array(z.object({ digest: text, at: z.number(), task, tally: tallySchema })),
  account: accountSchema,
});

/** By day: the days since 1970 that have sheets. */
export const daySchema: z.ZodMiniType<{ readonly day: number }> = z.object({ day: z.int() });

export function dayOf(hour: number): number {
  return Math.floor(hour / 24);
}

export function hourKey(hour: number): Key {
  return [`${dayOf(hour)}`, `${hour}`];
}

export function teamKey(team: string | undefined): Key {
  return [team ? `team:${team}` : "alone"];
}

export function accountKey({ team, agent }: Pick<Account, "team" | "agent">): Key {
  return [...teamKey(team), agent];
}
