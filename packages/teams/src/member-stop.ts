import type { Agent, Need } from "@bridge-harness/core";
import { poll } from "@bridge-harness/system";
import { expectBack } from "@bridge-harness/tasks/internal";
import { holdsTask } from "./member-start.ts";
import type { MemberFiles } from "./member-state.ts";
import { stopSpawned } from "./stop.ts";

const shownForMs = 30 * 24 * 60 * 60_000;
const leavingMs = 5000;

/**
 * Stops a member, which keeps its id, mail, conversation and task for its next start. Call within `files.exclusively`.
 * Rejects with `NOT_SPAWNED` if it was not running.
 */
export async function stopMember(person: Agent, env: NodeJS.ProcessEnv, files: MemberFiles): Promise<void> {
  const state = files.read();
  if (!state) return stopSpawned(person, env, files.name);
  const { id, workplace, outlivesTerminal } = state;
  await showFailure(person, id, undefined);
  await expectBack(person, id, "when-asked");
  // A worktree with no task in it is brought up to date, and set up, at the next start.
  await files.edit({ down: "stopped", workplace: (await holdsTask(person, files.name, true)) ? workplace : undefined });
  await stopSpawned(person, env, files.name, { comesBack: true });
  const hasLeft = async (): Promise<boolean> =>
    (await person.agents()).every((entry) => entry.id !== id || entry.status === "offline");
  if (!outlivesTerminal) await poll(hasLeft, { withinMs: leavingMs, everyMs: 100 });
}

/** Tells the person that the member `id` is past the limit on restarts, or with `undefined` withdraws that. */
export function showFailure(person: Agent, id: string, need: Need | undefined): Promise<void> {
  return person.ledger.raise(person.self.id, `member ${id}`, need ? [need] : [], shownForMs);
}
