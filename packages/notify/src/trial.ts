import { deliver, type Outcome } from "./deliver.ts";
import { notificationOf } from "./notification.ts";
import { targetsOf } from "./targets.ts";

/** Sends each target a test, by the way that a real notification takes. */
export async function testNotifications(env: NodeJS.ProcessEnv): Promise<Outcome[]> {
  const test = {
    kind: "test",
    id: "test",
    agent: { id: "bridge-harness", name: "bridge-harness" },
    since: Date.now(),
    summary: "Notifications work",
    remedy: "Nothing needs you.",
  } as const;
  return Promise.all(targetsOf(env).map((target) => deliver(target, notificationOf([test], target), env)));
}
