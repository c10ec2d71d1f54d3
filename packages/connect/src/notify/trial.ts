import type { Outcome } from "./deliver.ts";
import { notifierEnvironment } from "./environment.ts";
import { targetsOf } from "./targets.ts";

/** Sends each target a test, with the environment that a real notification would have. */
export async function testNotifications(env: NodeJS.ProcessEnv): Promise<Outcome[]> {
  // Every agent loads this module, and none of them sends a notification itself.
  const [{ deliver }, { notificationOf }] = await Promise.all([import("./deliver.ts"), import("./notification.ts")]);
  const test = {
    kind: "test",
    id: "test",
    agent: { id: "bridge-harness", name: "bridge-harness" },
    since: Date.now(),
    summary: "Notifications work",
    remedy: "Nothing needs you.",
  } as const;
  const notification = notificationOf([test], false);
  return Promise.all(targetsOf(env).map((target) => deliver(target, notification, notifierEnvironment(env))));
}
