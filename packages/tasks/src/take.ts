import type { FeatureContext } from "@bridge-harness/core/internal";
import { BridgeError, countdown, poll } from "@bridge-harness/system";
import { fits, narrowestFirst, partyOf } from "./audience.ts";
import type { Draft } from "./draft.ts";
import { change } from "./journal.ts";
import { letterOf } from "./letters.ts";
import { handoverMail } from "./mail.ts";
import { assign } from "./moves.ts";
import { boardSchema, type StoredTask } from "./records.ts";
import { advance, begin, isOnItsWay, resume } from "./steps.ts";
import type { Taken } from "./task.ts";
import { viewOf } from "./views.ts";

/** Some hosts give up on a tool after a minute. */
const patienceMs = 45_000;

/** An agent asks for a task. While a steward has the one that it holds, it waits for what comes of that. */
export async function take(context: FeatureContext, repository: string, wanted?: string): Promise<Taken | undefined> {
  const left = countdown(patienceMs);
  let isNew = false;
  for (;;) {
    const isAwaited = left() > 0;
    const { task, hold, mail } = await change(context, repository, async (draft) => {
      const self = context.self();
      const held = await draft.find(draft.holdOf(self.id)?.task);
      if (held && wanted && held.id !== wanted && !held.way?.step) {
        const cause = `you hold task ${held.id}, and an agent holds one at a time`;
        throw new BridgeError("HOLDS_A_TASK", `${cause}. End that first.`);
      }
      const task = held ?? (await resume(draft, self.id)) ?? (await takeOpen(draft, context, wanted));
      if (!task) return {};
      if (!held || task.way?.step) isNew = true;
      if (!task.way?.step) return { task, mail: await handoverMail(draft, task, partyOf(self), "tool") };
      if (isOnItsWay(task) && task.way.step === "start" && task.way.isAwaited !== isAwaited)
        await advance(draft, task, { isAwaited });
      return { task, hold: draft.holdOf(self.id) };
    });
    if (!task) return undefined;
    // History is where the rest of a long text, and the attachments, are read.
    if (mail) return { task: viewOf(task, repository), message: await context.compose(letterOf(mail), isNew) };
    if (!isAwaited) {
      const cause = task.way?.step === "start" ? "its worktree is still being made ready" : "it has not landed yet";
      throw new BridgeError("HOLDS_A_TASK", `you hold task ${task.id}, and ${cause}. Change no files, and take again.`);
    }
    const hasMoved = async (): Promise<boolean> => {
      const board = await context.records("board", boardSchema).get([repository]);
      return board?.holds.find((each) => each.task === task.id)?.revision !== hold?.revision;
    };
    await poll(hasMoved, { withinMs: left() });
  }
}

async function takeOpen(draft: Draft, context: FeatureContext, wanted?: string): Promise<StoredTask | undefined> {
  const { repository, board } = draft;
  const self = context.self();
  const id = wanted ?? narrowestFirst(board.queues).find(({ audience }) => fits(self, audience, repository))?.first;
  if (!id) return undefined;
  const { state, audience, to } = await draft.get(id);
  if (state !== "open") throw new BridgeError("TASK_NOT_OPEN", `task ${id} is ${state}. Take another.`);
  if (!fits(self, audience, repository)) throw new BridgeError("NOT_ALLOWED", `task ${id} is for ${to}. Take another.`);
  const task = await assign(draft, id, partyOf(self), context.directory.isOccasional(self.host));
  // The agent's own process must learn of what a command in its shell did.
  if (context.activity.isCommand) draft.nudgeHolder(task);
  return begin(draft, task, context);
}
