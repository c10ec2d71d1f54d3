import { BridgeError } from "@bridge-harness/core";
import { announce, obstacleOf } from "./dependents.ts";
import type { Draft } from "./draft.ts";
import { titleAndDetails } from "./input.ts";
import { editedMail } from "./mail.ts";
import { checkQueues } from "./moves.ts";
import { isFinished, type Party, type StoredTask } from "./records.ts";
import { isSubmitted } from "./way.ts";

/** What is absent stays as it is. */
export interface Revision extends Partial<Pick<StoredTask, "title" | "details" | "after">> {
  readonly addressee?: Pick<StoredTask, "to" | "audience">;
}

/** Changes a task that is not done. A failed or cancelled one stays so until it is retried. */
export async function edit(draft: Draft, id: string, revision: Revision, by: Party): Promise<StoredTask> {
  const before = await draft.get(id);
  const { title = before.title, details = before.details, addressee, after } = revision;
  const { state, holder, way } = before;
  const refuse = (cause: string): never => {
    throw new BridgeError("TASK_NOT_OPEN", `task ${id} ${cause}.`);
  };
  if (state === "done") throw new BridgeError("TASK_ENDED", `task ${id} is done. Add another that comes after it.`);
  if (isSubmitted(way?.step)) refuse("is being checked and landed. Wait for that, or cancel it first");
  if (state === "working" && (addressee || after))
    refuse(`is held by ${holder?.name}, so only its text can change. Cancel it, edit it, and then retry it`);

  const task = await draft.update(id, titleAndDetails(title, details));
  const isNews = task.title !== before.title || task.details !== before.details;
  if (state === "working" && holder && isNews && !way?.step) draft.mail.push(editedMail(draft, task, holder, by));
  if (!addressee && !after) return task;

  await draft.withdraw(id);
  if (addressee) {
    const audience = { ...addressee.audience, author: task.author.id };
    checkQueues(draft, audience);
    await draft.update(id, { to: addressee.to, audience });
  }
  if (after) await comeAfter(draft, task, after);
  if (isFinished(task)) return draft.get(id);
  const waiting = await draft.update(id, { state: "blocked" });
  announce(draft, waiting);
  return waiting.waitingFor.length > 0 ? waiting : draft.enqueue(id, "last");
}

async function comeAfter(draft: Draft, { id, waitingFor }: StoredTask, after: readonly string[]): Promise<void> {
  const inputs = await Promise.all(after.map((each) => draft.get(each)));
  const waited = inputs.filter(({ state }) => state !== "done");
  const earlier = new Set(waited.map((each) => each.id));
  for (const each of earlier) for (const next of (await draft.find(each))?.waitingFor ?? []) earlier.add(next);
  if (earlier.has(id)) throw new BridgeError("INVALID_INPUT", `task ${id} would come after itself: that is a cycle.`);
  for (const each of new Set([...waitingFor, ...waited.map((input) => input.id)])) {
    const others = (await draft.find(each))?.dependents.filter((dependent) => dependent !== id);
    if (!others) continue;
    const input = await draft.update(each, { dependents: after.includes(each) ? [...others, id] : others });
    // News that is being passed on goes by places in that list.
    if (draft.board.news.some((news) => news.id === each)) announce(draft, input);
  }
  await draft.update(id, { after, waitingFor: waited.map((each) => each.id), obstacles: waited.flatMap(obstacleOf) });
}
