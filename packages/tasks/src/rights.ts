import { BridgeError, type FeatureContext } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import type { StoredTask } from "./records.ts";

/** Rejects unless this agent may so change the task. A holder may give its task up, but not rewrite it or its count. */
export async function checkRight(
  context: FeatureContext,
  task: StoredTask,
  action: "cancel" | "retry" | "edit",
): Promise<void> {
  const { id, host, duty, team, origin } = context.self();
  const { author, holder, audience, state } = task;
  if (host === "human" || id === author.id) return;
  if (action === "cancel" && state === "working" && id === holder?.id) return;
  // A stand-in whose agent is gone for good ends what only that agent could have done.
  if (action === "cancel" && origin && id === audience.agent) return;
  if (duty === "lead" && team !== undefined) {
    const members = [holder?.id, audience.agent].filter((each) => each !== undefined);
    const profiles = await Promise.all(members.map((each) => context.nudges.profileOf(each)));
    if ([task, ...profiles].some((each) => each?.team === team)) return;
  }
  const allowed = `its author, ${action === "cancel" ? "its holder, " : ""}its team's lead or the person`;
  throw new BridgeError("NOT_ALLOWED", `only ${allowed} may ${action} task ${task.id}. Ask ${quote(author.name)}.`);
}
