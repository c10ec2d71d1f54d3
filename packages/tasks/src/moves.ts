// Every way in which a task changes its state.
import { BridgeError } from "@bridge-harness/core";
import { plural, quote } from "@bridge-harness/system";
import { isSameAudience, queueOf } from "./audience.ts";
import { announce, obstacleOf } from "./dependents.ts";
import type { Draft } from "./draft.ts";
import { endingMail, handoverId, newsMail, reminderMail, withdrawalMail } from "./mail.ts";
import {
  type Audience,
  type Cause,
  finishedKeptMs,
  type Hold,
  type Party,
  type Queue,
  type StoredTask,
  unfinishedKeptMs,
} from "./records.ts";
import { isSubmitted } from "./way.ts";

/** Each is in the board's own record, which must stay small. */
const mostQueues = 500;
const mostSubtasks = 100;

type Given =
  "token" | "title" | "details" | "attachments" | "author" | "team" | "isLeads" | "to" | "audience" | "after";
export type Addition = Pick<StoredTask, Given | "mostAttempts" | "graceMs" | "thread" | "cause">;

export interface Ending extends Pick<StoredTask, "result" | "resultAttachments"> {
  readonly state: "done" | "failed" | "cancelled";
  /** Whose words the result is. Default: the bridge's. */
  readonly by?: Party;
  readonly cause?: Cause;
  /** The author learns of it in another way. */
  readonly isKnown?: boolean;
}

export interface EndedTurn {
  readonly id: string;
  readonly interrupted?: boolean;
}

export function waitingKey(repository: string, id: string, agent: string): string[] {
  return ["waiting", repository, id, agent];
}

export async function freeId(draft: Draft): Promise<string> {
  let number = draft.board.added + 1;
  while (await draft.find(`t${number}`)) number++;
  return `t${number}`;
}

/** A new task comes only after those that are already there, so it makes no cycle. */
export async function add(draft: Draft, id: string, given: Addition, mostUnfinished: number): Promise<StoredTask> {
  const { now, board } = draft;
  if (await draft.find(id))
    throw new BridgeError("TASK_EXISTS", `there is already a task ${quote(id)}. Choose another id, or none.`);
  if (given.after.includes(id))
    throw new BridgeError("INVALID_INPUT", `task ${id} cannot come after itself: that is a cycle.`);
  checkRoom(draft, given, mostUnfinished);
  const waited = (await Promise.all(given.after.map((each) => draft.get(each)))).filter(
    ({ state }) => state !== "done",
  );
  for (const each of waited) await draft.update(each.id, { dependents: [...each.dependents, id] });
  draft.edit({ added: board.added + 1 });
  await draft.put(id, {
    ...given,
    id,
    revision: 0,
    number: board.added + 1,
    waitingFor: waited.map((each) => each.id),
    obstacles: waited.flatMap(obstacleOf),
    dependents: [],
    state: "blocked",
    attempts: 0,
    createdAt: now,
    since: now,
    expiresAt: now + unfinishedKeptMs,
  });
  const parent = await draft.find(draft.holdOf(given.author.id)?.task);
  if (parent && given.audience.agent !== given.author.id) {
    await draft.update(parent.id, { subtasks: [...(parent.subtasks ?? []), id].slice(-mostSubtasks) });
  }
  return waited.length > 0 ? draft.get(id) : draft.enqueue(id, "last");
}

function checkRoom(draft: Draft, { audience }: Pick<StoredTask, "audience">, mostUnfinished: number): void {
  if (draft.board.unfinished >= mostUnfinished)
    throw tooMany(`${mostUnfinished} unfinished tasks, which is the limit (limits.unfinishedTasks)`);
  checkQueues(draft, audience);
}

export function checkQueues({ board }: Draft, audience: Audience): void {
  if (board.queues.length >= mostQueues && !queueOf(board, audience))
    throw tooMany(`open tasks for ${mostQueues} different pairs of author and addressee, which is the limit`);
}

function tooMany(cause: string): BridgeError {
  return new BridgeError("TOO_MANY_TASKS", `this repository has ${cause}. Cancel some, or wait for them to end.`);
}

/** Gives an open task to an agent that holds none. One that `mayBeAway` keeps it for however long it is offline. */
export async function assign(draft: Draft, id: string, holder: Party, mayBeAway: boolean): Promise<StoredTask> {
  const { attempts, audience, graceMs } = await draft.get(id);
  await draft.withdraw(id);
  const task = await draft.update(id, { state: "working", holder, attempts: attempts + 1, since: draft.now });
  const hold = { task: id, agent: holder.id, handover: handoverId(task), audience, since: draft.now };
  // Its queue goes to the back, so that one author's many tasks do not keep another's waiting.
  const isServed = (queue: Queue): number => Number(isSameAudience(queue.audience, audience));
  draft.edit({
    holds: [...draft.board.holds, mayBeAway ? hold : { ...hold, graceMs }],
    queues: draft.board.queues.toSorted((a, b) => isServed(a) - isServed(b)),
  });
  return task;
}

export async function end(draft: Draft, id: string, { by, cause, isKnown, ...ending }: Ending): Promise<StoredTask> {
  const { state, holder } = await draft.get(id);
  await draft.withdraw(id);
  const cancelledBy = ending.state === "cancelled" ? by?.name : undefined;
  const expiresAt = draft.now + finishedKeptMs;
  const task = await draft.update(id, { ...ending, cancelledBy, since: draft.now, expiresAt });
  announce(draft, task);
  if (state === "working" && holder && holder.id !== by?.id) {
    const why = by ? `${by.name} cancelled it` : (task.result ?? "it has ended");
    draft.mail.push(withdrawalMail(draft, task, holder, why, by !== undefined));
  }
  if (isKnown) return task;
  const author = task.author.id;
  const knows = by?.id === author || (await draft.section.isClaimed(waitingKey(draft.repository, id, author)));
  const wentWell = task.state === "done" && task.landed !== false;
  // A lead gets even what it knows, since the last of its endings is what brings the quiet ones.
  if (task.isLeads) draft.mail.push({ ...endingMail(draft, task, by, cause), wake: !knows && !wentWell });
  else if (!knows) draft.mail.push(endingMail(draft, task, by, cause));
  return task;
}

/** Ends an attempt that came to nothing, unless it is already over. `fate` follows the holder's name. */
export async function drop(draft: Draft, { handover }: Hold, fate: string): Promise<void> {
  const task = await heldTask(draft, handover);
  if (!task?.holder || isSubmitted(task.way?.step)) return;
  const { id, holder, mostAttempts, audience } = task;
  const attempts = task.attempts - (task.spared ?? 0);
  const note = `${quote(holder.name)} ${fate.replace(/\.$/, "")}`;
  if (attempts >= mostAttempts) {
    const result = `it was given up after ${plural(attempts, "attempt")} (limits.taskAttempts). In the last, ${note}`;
    await end(draft, id, { state: "failed", result });
    return;
  }
  await draft.withdraw(id);
  await draft.update(id, { holder: undefined, note });
  const open = await draft.enqueue(id, "first");
  draft.mail.push(withdrawalMail(draft, open, holder, note, false));
  if (audience.agent) draft.mail.push(newsMail(draft, open, `is open again, and is for no other agent: ${note}`));
}

/** Like `drop`, for a holder that is not to blame: the attempt does not count. `wakes` is for its notice. */
export async function handBack(draft: Draft, { handover }: Hold, fate: string, wakes: boolean): Promise<void> {
  const task = await heldTask(draft, handover);
  if (!task?.holder || isSubmitted(task.way?.step)) return;
  const { id, holder, spared = 0, audience } = task;
  const note = `${quote(holder.name)} ${fate.replace(/\.$/, "")}`;
  await draft.withdraw(id);
  await draft.update(id, { holder: undefined, note, spared: spared + 1 });
  draft.mail.push(withdrawalMail(draft, await draft.enqueue(id, "first"), holder, note, wakes));
  draft.nudges.push(audience);
}

/** Opens a task again as if it had just been added. `fresh` may hold new details. */
export async function retry(
  draft: Draft,
  id: string,
  fresh: Pick<StoredTask, "thread" | "cause" | "details">,
  by: Party,
  mostUnfinished: number,
): Promise<StoredTask> {
  const before = await draft.get(id);
  const { state, holder, waitingFor, attempts } = before;
  if (before.thread === fresh.thread) return before;
  if (state === "done") throw new BridgeError("TASK_ENDED", `task ${id} is done. Add another to have it done again.`);
  if (state === "failed" || state === "cancelled") checkRoom(draft, before, mostUnfinished);
  for (const each of waitingFor) await draft.get(each);
  if (state === "working" && holder)
    draft.mail.push(withdrawalMail(draft, before, holder, `${by.name} opened it again`, true));
  await draft.withdraw(id);
  const task = await draft.update(id, {
    ...fresh,
    state: "blocked",
    holder: undefined,
    result: undefined,
    resultAttachments: undefined,
    attempts: 0,
    spared: undefined,
    note: holder && attempts > 0 ? `${quote(holder.name)} did not get it done` : before.note,
    since: draft.now,
    expiresAt: draft.now + unfinishedKeptMs,
  });
  announce(draft, task);
  // An agent that passed over this task, having failed at it, may take it now.
  draft.nudges.push(task.audience);
  return waitingFor.length > 0 ? task : draft.enqueue(id, "first");
}

/** The holder has ended a turn with the task open. It is reminded once, and then the author is told. */
export async function prod(draft: Draft, hold: Hold, turn: EndedTurn): Promise<void> {
  const wasInterrupted = turn.interrupted;
  const task = await heldTask(draft, hold.handover);
  if (!task?.holder || task.way?.step || task.stalled || task.reminded === turn.id) return;
  if (!wasInterrupted && (await hasSubtasks(draft, task))) return;
  if (!task.reminded && !wasInterrupted) {
    await draft.update(task.id, { reminded: turn.id });
    draft.mail.push(reminderMail(draft, task, task.holder, hold));
    return;
  }
  const fate = wasInterrupted
    ? "was interrupted by its person"
    : "has stopped without ending it, and a reminder did not help";
  const stalled = `${quote(task.holder.name)} ${fate}`;
  await draft.update(task.id, { stalled });
  if (task.author.id === task.holder.id) return;
  draft.mail.push(
    newsMail(draft, task, `is stuck: ${stalled}. It still holds the task. Write to it, or cancel the task`),
  );
}

/** Whether a task that its holder handed on is under way, and so will wake it. */
export async function hasSubtasks(draft: Draft, { subtasks = [] }: StoredTask): Promise<boolean> {
  const found = await Promise.all(subtasks.map((id) => draft.find(id)));
  return found.some((task) => task?.state === "open" || task?.state === "working");
}

/** The task of this attempt, unless the attempt is over. */
export function heldTask(draft: Draft, handover: string): Promise<StoredTask | undefined> {
  return draft.find(draft.board.holds.find((hold) => hold.handover === handover)?.task);
}
