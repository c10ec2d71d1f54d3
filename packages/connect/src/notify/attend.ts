import type { Bridge } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { dutyOf, targetsOf } from "./targets.ts";

const checkEveryMs = 30_000;

/**
 * Sees to it that a notifier runs for as long as this agent does. With no target it does nothing. It never rejects:
 * no mail depends on it, it tries again, and `notify test` names a fault.
 */
export async function attend(agent: Bridge, env: NodeJS.ProcessEnv): Promise<void> {
  const [result] = await Promise.allSettled([ensureNotifier(agent, env)]);
  if (result.status === "fulfilled" ? !result.value : hasCode(result.reason, "CLOSED")) return;
  setTimeout(() => void attend(agent, env), checkEveryMs).unref();
}

/** False if there is no target. */
async function ensureNotifier({ ledger }: Bridge, env: NodeJS.ProcessEnv): Promise<boolean> {
  const targets = targetsOf(env);
  if (targets.length === 0) return false;
  const duty = dutyOf(env, targets);
  // Of a team that starts at once, only one launches it. That one gives this up at its next check.
  const launching = `${duty} launch`;
  if (await ledger.isClaimed(duty)) await ledger.release(launching);
  else if (await ledger.claim(launching)) await (await import("./launch.ts")).launchNotifier(env);
  return true;
}
