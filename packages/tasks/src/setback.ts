// What becomes of a task while its holder waits out a usage limit, or a fault of its provider.
import { describeWait, type Failure, type FeatureContext, isWaitedOut } from "@bridge-harness/core/internal";
import { isCalledFor } from "./audience.ts";
import { change } from "./journal.ts";
import { handBack } from "./moves.ts";
import type { Hold } from "./records.ts";

/** How often a holder that waits looks for an agent that could take its place. */
const lookEveryMs = 5000;
const briefMs = 60_000;

/** The task goes to an agent that can work, or else stays and goes on after the wait. Resolves with how soon to look again. */
export async function passOnOrWait(
  context: FeatureContext,
  repository: string,
  hold: Hold,
  failure: Failure,
): Promise<number> {
  if (isWaitedOut(failure) && (isBrief(failure) || !(await canAnotherWork(context, repository, hold)))) {
    context.activity.hasUnfinishedWork(true);
    return lookEveryMs;
  }
  const fate = failure.kind === "limit" ? "met a usage limit" : `failed in its turn: ${failure.cause}`;
  const isStillSo = (): boolean => describeWait(context.self().failure) === describeWait(failure);
  const isPassedOn = await change(context, repository, async (draft) => {
    // A host that goes on by itself must hear at once that the task is gone.
    if (isStillSo()) await handBack(draft, hold, fate, failure.hostGoesOn === true);
    return isStillSo();
  });
  if (isPassedOn) context.activity.hasUnfinishedWork(false);
  return 0;
}

/** A provider's first fault, and a host's own short wait, are tried again where the conversation is. */
function isBrief({ kind, at, since, until, hostGoesOn }: Failure): boolean {
  if (hostGoesOn && until) return until - at < briefMs;
  return at === since && (kind === "passing" || hostGoesOn === true);
}

async function canAnotherWork({ nudges, self }: FeatureContext, repository: string, hold: Hold): Promise<boolean> {
  if (hold.audience.agent) return false;
  const others = (await nudges.agents()).filter(
    (agent) => agent.id !== self().id && !agent.failure && isCalledFor(agent, hold.audience, repository),
  );
  return others.length > 0 && (await nudges.statesOf(others.map(({ id }) => id))).some((state) => state !== "offline");
}
