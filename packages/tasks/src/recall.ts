import { entryId, type FeatureContext } from "@bridge-harness/core/internal";
import { change } from "./journal.ts";
import { handoverMail } from "./mail.ts";
import { repositoryOf } from "./repository.ts";
import { endsBy } from "./way.ts";

const news = "You were given this task before, and it is still yours. Your files are as you left them.";

/** The holder's model has lost its context, so it is given its task again, unless that is waiting in its mailbox. */
export async function recallTask(context: FeatureContext, inTurn: boolean): Promise<void> {
  const { activity } = context;
  const id = entryId();
  await change(context, repositoryOf(context.self()), async (draft) => {
    const task = await draft.find(draft.holdOf(context.self().id)?.task);
    if (!task?.holder || task.way?.step) return;
    const mail = await handoverMail(draft, task, task.holder, endsBy(activity));
    if ((await activity.unread()).some(({ content }) => content.startsWith(mail.content))) return;
    const { thread, cause } = task;
    const content = `${mail.content}\n\n${news}`;
    draft.mail.push({ ...mail, id, thread, chain: cause.chain ?? thread, content, wake: inTurn });
  });
}
