import { setTimeout as sleep } from "node:timers/promises";
import { connect, personOf } from "@bridge-harness/connect/internal";
import { holderWatch } from "@bridge-harness/tasks/holder-watch";
import type { Variables } from "../environment.ts";

/** Frees the tasks of holders that die, until nobody holds one. It acts as a command of the person's would. */
export async function watchHolders(env: Variables, isOver: () => boolean): Promise<void> {
  const deputy = await connect({
    env,
    ...personOf(env),
    host: "human",
    sendOnly: true,
    tasks: false,
    features: [holderWatch],
  });
  try {
    const review = deputy.feature(holderWatch);
    for (let againMs = await review(); againMs < Infinity && !isOver(); againMs = await review()) await sleep(againMs);
  } finally {
    await deputy.close();
  }
}
