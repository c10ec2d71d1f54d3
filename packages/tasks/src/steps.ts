// The moves of a task that is `working`, between being taken and being landed.
import { sep } from "node:path";
import type { FeatureContext } from "@bridge-harness/core/internal";
import { plural } from "@bridge-harness/system";
import type { Draft } from "./draft.ts";
import { keepFiles } from "./files.ts";
import { cameBackMail, handoverId, newsMail } from "./mail.ts";
import { type Ending, end } from "./moves.ts";
import type { Hold, StoredTask } from "./records.ts";
import { endsBy, isSubmitted, type Way, type Whereabouts, type Workplace, workplacesSchema } from "./way.ts";

const mostRounds = 5;
const longestFeedback = 16_000;

export type TaskOnItsWay = StoredTask & { readonly way: Way };

/** Follows `assign`. In a steward's folder, the task is not handed over until the steward has made that ready. */
export async function begin(draft: Draft, task: StoredTask, context: FeatureContext): Promise<StoredTask> {
  const { id, author, attempts, way, where } = task;
  const self = context.self();
  const { kind, home } = context.activity;
  const places = await workplaces(draft);
  const place = places.find((each) => each.home === home && `${self.cwd}${sep}`.startsWith(`${each.folder}${sep}`));
  // What an agent does for another in that one's own folder lands with that one's task.
  const authorsTask = await draft.find(author.id === self.id ? undefined : draft.holdOf(author.id)?.task);
  const isSteered = place && !self.origin && place.folder !== authorsTask?.way?.folder;
  const begun = await draft.update(id, {
    where: whereaboutsOf(context),
    earlier: way?.branch ? { folder: way.folder, branch: way.branch } : where,
    landed: undefined,
    way: isSteered
      ? {
          ...way,
          ...place,
          endsBy: kind === "reads" ? undefined : endsBy(context.activity),
          builders: [...new Set([...(way?.builders ?? []), self.id])],
          rounds: attempts > 1 ? (way?.rounds ?? 0) : 0,
        }
      : undefined,
  });
  if (isOnItsWay(begun)) return advance(draft, begun, { step: "start" });
  // The id of a handover counts the rounds of a way, and this attempt has none.
  if (way) editHold(draft, begun, { handover: handoverId(begun) });
  return begun;
}

/** The holder ends its task. In a steward's folder, `done` is only a request to land it. */
export async function finish(
  draft: Draft,
  task: StoredTask,
  ending: Ending,
  context: FeatureContext,
): Promise<StoredTask> {
  const { state, result, resultAttachments } = ending;
  if (state !== "done") return end(draft, task.id, ending);
  await keepFiles(context, { ...task, attachments: undefined, resultAttachments });
  if (!isOnItsWay(task)) {
    const landed = (await workplaces(draft)).length > 0 ? false : undefined;
    await draft.update(task.id, { where: whereaboutsOf(context), landed });
    return end(draft, task.id, ending);
  }
  // Either it has been said already, or the holder has yet to hear why the task came back.
  if (task.way.step) return task;
  await draft.update(task.id, { result, resultAttachments, reminded: undefined, stalled: undefined });
  const unjudged = {
    base: undefined,
    commit: undefined,
    approvals: undefined,
    remarks: undefined,
    briefing: undefined,
  };
  return advance(draft, task, { ...unjudged, step: "check" });
}

/** Changes a task's way, and its hold to match. A task that waits for the person is put aside. */
export async function advance(draft: Draft, before: TaskOnItsWay, change: Partial<Way>): Promise<TaskOnItsWay> {
  const way = { ...before.way, ...change };
  const task = { ...(await draft.update(before.id, { way })), way };
  const { step, queue, wait } = way;
  editHold(draft, task, { queue, step, handover: handoverId(task), ...(wait && { isAside: true }) });
  if (wait?.isStuck && wait.reason !== before.way.wait?.reason) {
    const news = `waits ${wait.reason}. ${wait.remedy.replace(/\.$/, "")}`;
    draft.mail.push(newsMail(draft, task, news));
  }
  // Its holder may be free for another task, or may have this one to work on again.
  if (!isSubmitted(step) || wait) draft.nudgeHolder(task);
  return task;
}

/** The holder's folder is ready, and the attempt starts now. */
export function release(draft: Draft, task: TaskOnItsWay, briefing: string): Promise<TaskOnItsWay> {
  editHold(draft, task, { since: draft.now });
  return advance(draft, task, { step: undefined, isAwaited: undefined, briefing });
}

/** Gives the task back to its holder with what is wrong, or fails it after too many rounds. */
export async function sendBack(draft: Draft, task: TaskOnItsWay, objection: string): Promise<StoredTask> {
  const { rounds, branch, folder } = task.way;
  const feedback = objection.slice(0, longestFeedback).replace(/\p{Cs}$/u, "");
  const reopened = { feedback, review: undefined, approvals: undefined, wait: undefined, sealedAt: undefined };
  await draft.update(task.id, { result: undefined, resultAttachments: undefined });
  if (rounds >= mostRounds) {
    const place = branch ? `on the branch ${branch}, and in ${folder}` : `in ${folder}`;
    const result = `it did not land after ${plural(rounds, "round")} of rework. Its work is ${place}.\n\n${feedback}`;
    await advance(draft, task, reopened);
    return end(draft, task.id, { state: "failed", result });
  }
  const back = await advance(draft, task, { ...reopened, step: "start", rounds: rounds + 1 });
  if (!task.way.endsBy && back.holder) draft.mail.push(cameBackMail(draft, back, back.holder));
  // Its holder's death matters again, so the others must look out for that.
  draft.nudges.push(task.audience);
  return back;
}

/** A task that this agent put aside has come back, and it is working on no other. */
export function resumable(holds: readonly Hold[], agent: string): Hold | undefined {
  const own = holds.filter((hold) => hold.agent === agent);
  return own.every(({ isAside }) => isAside) ? own.find(({ step }) => step === "start") : undefined;
}

export async function resume(draft: Draft, agent: string): Promise<StoredTask | undefined> {
  const task = await draft.find(resumable(draft.board.holds, agent)?.task);
  if (task) editHold(draft, task, { isAside: undefined });
  return task;
}

export function isOnItsWay(task: StoredTask | undefined): task is TaskOnItsWay {
  return task?.state === "working" && task.way !== undefined;
}

export async function workplaces({ section, repository }: Draft): Promise<readonly Workplace[]> {
  return (await section.records("workplaces", workplacesSchema).get([repository]))?.places ?? [];
}

function editHold(draft: Draft, { id }: StoredTask, change: Partial<Hold>): void {
  const revision = draft.board.revision + 1;
  draft.edit({ holds: draft.board.holds.map((hold) => (hold.task === id ? { ...hold, ...change, revision } : hold)) });
}

function whereaboutsOf(context: FeatureContext): Whereabouts {
  const { cwd, branch, origin } = context.self();
  return { folder: origin ? undefined : cwd, branch };
}
