import type { Agent, Feature, FeatureContext } from "@bridge-harness/core";
import type { Inspection, Need } from "@bridge-harness/core/internal";
import { idOf } from "./budgets/ids.ts";
import type { OwnPrices } from "./costs/prices.ts";
import { Errands } from "./counts/errands.ts";
import { namespace } from "./counts/namespace.ts";
import type { ModelRequest, Quota } from "./counts/request.ts";
import type { Meter } from "./meter.ts";

/** What the functions of this package reach an agent's feature by. */
interface Handle {
  readonly context: FeatureContext;
  readonly errands: Errands;
  prices(): OwnPrices;
  meter(): Promise<Meter>;
}

/** All that is read of a record before the rest of this package is loaded. */
const glance = { safeParse: (): { data: object } => ({ data: {} }) };

/** The feature, for a home with these prices of its own. They are read anew each time that they are needed. */
export function usageWith(prices: () => OwnPrices): Feature<Handle> {
  return {
    ...namespace,
    start: (context) => start(context, prices),
    inspect: (inspection) => inspect(inspection, prices),
  };
}

/** Every agent that `connect` makes has it. Until it counts or has a budget, that costs one read for each connection. */
export const usage: Feature<Handle> = usageWith(() => ({}));

/**
 * Counts requests that an agent's host has made, and resolves once the broker has them. A request counts once, however
 * often it is given, and with its largest figures. An empty list says that the agent is counted and has spent nothing.
 */
export async function countRequests(agent: Agent, requests: readonly ModelRequest[]): Promise<void> {
  const { context, errands, meter } = agent.feature(usage);
  await context.activity.ready();
  if (requests.length > 0) context.activity.showLife();
  const taskAt = await errands.lookUp(
    agent,
    requests.map(({ at }) => at),
  );
  await (await meter()).count(requests, taskAt);
}

/** Replaces what is known of the subscription that an agent uses. */
export async function noteQuota(agent: Agent, quota: readonly Quota[]): Promise<void> {
  await (await agent.feature(usage).meter()).books.noteQuota(quota);
}

/** Whether the roster's reason why an agent is not woken is that of a budget. */
export function isBudgetReason(reason: string): boolean {
  return /^its (team's )?budget of /.test(reason);
}

async function inspect(inspection: Inspection, prices: () => OwnPrices): Promise<Need[]> {
  if ((await inspection.records("budget", glance).list()).length === 0) return [];
  return (await import("./budgets/needs.ts")).budgetNeeds(inspection, prices());
}

function start(context: FeatureContext, prices: () => OwnPrices): Handle {
  const { activity } = context;
  let loading: Promise<Meter> | undefined;
  let looking: Promise<unknown> = Promise.resolve();

  function meter(): Promise<Meter> {
    loading ??= import("./meter.ts").then(({ Meter }) => new Meter(context, prices));
    return loading;
  }

  async function look(): Promise<void> {
    const { id, team } = context.self();
    const own = [idOf({ kind: "agent", agent: id })];
    if (loading || team || (await context.records("budget", glance).get(own))) await (await meter()).guard.look();
  }

  if (!activity.isCommand) {
    context.onNudge(() => {
      const work = look();
      context.inBackground("read its budget", work);
      looking = Promise.allSettled([work]);
    });
    activity.beforeWake(() => looking);
  }
  context.onSweep(async (now) => {
    if ((await context.records("day", glance).list()).length > 0)
      await (await import("./counts/sweep.ts")).sweep(context, now);
  });
  return { context, errands: new Errands(context), prices, meter };
}
