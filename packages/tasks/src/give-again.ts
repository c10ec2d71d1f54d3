import { derivedId } from "@bridge-harness/core/internal";
import type { Draft } from "./draft.ts";
import { handoverMail } from "./mail.ts";
import { heldTask } from "./moves.ts";
import type { Hold } from "./records.ts";
import type { EndsBy } from "./way.ts";

/** The holder's process has ended and come back. It goes on with the same attempt, and may remember nothing of it. */
export async function giveAgain(draft: Draft, { handover }: Hold, endsBy: EndsBy): Promise<void> {
  const held = await heldTask(draft, handover);
  if (!held?.holder || held.way?.step) return;
  const task = await draft.update(held.id, { reminded: undefined, stalled: undefined });
  const mail = await handoverMail(draft, task, held.holder, endsBy);
  const news =
    "You were stopped in the middle of this task, and have been started again. It is still yours. " +
    "Your files are as you left them, and a command that was running may not have finished.";
  draft.mail.push({
    ...mail,
    id: derivedId("again", handover, `${draft.board.revision}`),
    thread: task.thread,
    chain: task.cause.chain ?? task.thread,
    content: `${mail.content}\n\n${news}`,
  });
}
