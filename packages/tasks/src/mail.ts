import { type Attachment, derivedId, mostAttachments, type Section } from "@bridge-harness/core/internal";
import { plural, quote, quotePath } from "@bridge-harness/system";
import type { Draft } from "./draft.ts";
import type { Cause, Hold, Mail, Part, Party, StoredTask } from "./records.ts";
import { stuckBecause } from "./views.ts";
import type { EndsBy, Whereabouts } from "./way.ts";

/** The results that a task comes after share this many characters of its message. */
const roomForResults = 12_000;

export function handoverId({ thread, attempts, way }: StoredTask): string {
  if (way?.rounds) return derivedId("round", thread, `${attempts}`, `${way.rounds}`);
  return attempts === 1 ? thread : derivedId("attempt", thread, `${attempts}`);
}

/** A failure's need and its mail to the author share this id, so that a person who is the author has one need. */
export function troubleId(kind: "failed-task" | "stuck-task", { thread, attempts }: StoredTask): string {
  return derivedId(kind, thread, `${attempts}`);
}

/** What the person is told of a task that waits for them. */
export function waitNeed(task: StoredTask): Parameters<Section["flag"]>[1] {
  const { id, way, holder, author, title, since, expiresAt } = task;
  if (!way?.wait) return undefined;
  const { kind, reason, detail = title, remedy } = way.wait;
  const agent = { id: (holder ?? author).id, name: (holder ?? author).name };
  const event = derivedId(kind, handoverId(task), reason);
  const summary = `Task ${id} waits ${reason}`;
  return { kind, id: event, person: way.home, agent, about: id, since, summary, detail, remedy, expiresAt };
}

/** Gives a task to its holder. One that answers by replying is sent a request. */
export async function handoverMail(draft: Draft, task: StoredTask, to: Party, endsBy: EndsBy): Promise<Mail> {
  const { id, title, details, note, thread, cause, way } = task;
  const inputs = (await Promise.all(task.after.map((each) => draft.find(each)))).filter((each) => each !== undefined);
  const howToEnd = {
    tool: `End it with the task tool, or nobody learns of it: {action: "done" or "fail", id: "${id}", result}.`,
    reply: "Reply to this message with the result.",
    answer:
      "Your final answer is its result. If you could not do it, make the last line `FAILED: why`. " +
      "If it is a review, make the last line APPROVED or REJECTED.",
  }[endsBy];
  const files = filesFor(task, inputs);
  const paragraphs = [
    `Task ${id}: ${title}`,
    details,
    note && `It was begun before: ${note}. Look for work that was left half done.${placed(task.earlier, to)}`,
    way?.feedback && `It has not landed, and has come back. ${way.feedback}`,
    way?.briefing,
    ...inputs.map((input) => describeInput(input, to, Math.floor(roomForResults / inputs.length))),
    files.length > mostAttachments &&
      `${plural(files.length - mostAttachments, "more file")} of those results did not fit. ` +
        'See a task\'s own with task {action: "list", id}.',
    howToEnd,
  ];
  const handover = handoverId(task);
  const isFirst = handover === thread;
  return {
    ...cause,
    ...(!isFirst && { chain: cause.chain ?? thread, thread }),
    id: handover,
    from: task.author,
    to,
    content: paragraphs.filter(Boolean).join("\n\n"),
    wake: true,
    expectsReply: endsBy === "reply" || undefined,
    attachments: files.slice(0, mostAttachments),
    part: { id, repository: draft.repository, state: "working", handover, since: task.since },
  };
}

/** Results often use one name, as every `git:diff` does, so each of theirs starts with its task's id. */
function filesFor({ attachments = [] }: StoredTask, inputs: readonly StoredTask[]): Attachment[] {
  const results = inputs.flatMap(({ id, resultAttachments = [] }) =>
    resultAttachments.map((file) => ({ ...file, name: `${id}/${file.name}` })),
  );
  return [...attachments, ...results];
}

/** A folder on this machine is none of a colleague's business. */
function placed({ folder, branch }: Whereabouts = {}, reader: Party): string {
  const parts = [branch && `on the branch ${quotePath(branch)}`, folder && !reader.origin && `in ${quotePath(folder)}`];
  return parts.some(Boolean) ? ` That work is ${parts.filter(Boolean).join(", ")}.` : "";
}

function describeInput({ id, title, holder, result = "", landed, where }: StoredTask, to: Party, room: number): string {
  const shown = result.slice(0, room).replace(/\p{Cs}$/u, "");
  const rest = shown.length < result.length ? `\n[Cut. For all of it: task {action: "list", id: "${id}"}.]` : "";
  const heading = `It comes after task ${id}, ${quote(title)}, which ${holder?.name} did`;
  const told = result ? `${heading}:\n${shown.replace(/^/gm, "> ")}${rest}` : `${heading}.`;
  const place = placed(where, to).trim();
  return [told, landed === false ? `It is done, not landed. ${place}`.trim() : place].filter(Boolean).join("\n");
}

/** Tells the author how a task ended. `by` is whose words its result is, unless they are the bridge's. */
export function endingMail(draft: Draft, task: StoredTask, by: Party | undefined, cause: Cause | undefined): Mail {
  const { state, result, dependents, resultAttachments } = task;
  const how = state === "done" ? doneHow(task) : state === "failed" ? "failed" : "was cancelled";
  const held = `${plural(dependents.length, "task")} after it cannot start (${dependents.slice(0, 10).join(", ")})`;
  const lines = [
    `${named(task)} ${how}${result ? `:\n${result}` : "."}`,
    state !== "done" && dependents.length > 0 && `${held} until it is retried.`,
  ];
  return {
    ...about(draft, task, task.author, "ending", lines.filter(Boolean).join("\n\n")),
    ...(state === "failed" && { id: troubleId("failed-task", task) }),
    ...(cause?.chain && { hops: cause.hops, chain: cause.chain }),
    // A task has one result, so the results of a prompt's jobs are as many as they are.
    job: task.cause.job,
    from: by,
    gather: true,
    attachments: resultAttachments,
  };
}

function doneHow({ landed, where }: StoredTask): string {
  if (landed) return `has landed on ${where?.branch}`;
  return landed === false ? "is done, not landed" : "is done";
}

/** A change is its holder's text, so the request to review it comes from the holder. */
export function reviewMail(draft: Draft, task: StoredTask, to: Party, content: string, review: Part["review"]): Mail {
  const mail = about(draft, task, to, "review", content);
  // A task has only a few reviews, so those of a prompt's jobs are jobs too.
  return {
    ...mail,
    id: review?.request ?? mail.id,
    job: task.cause.job,
    from: task.holder,
    part: { ...mail.part, review },
  };
}

/** For a holder whose folder can be made ready only while it is in `take`. */
export function cameBackMail(draft: Draft, task: StoredTask, to: Party): Mail {
  const content = `${named(task)} has not landed, and has come back to you. Take it again to learn why.`;
  return about(draft, task, to, "return", content);
}

export function heldUpMail(draft: Draft, task: StoredTask): Mail {
  return newsMail(draft, task, `cannot start: ${stuckBecause(task)}`);
}

/** Tells the author of a task that has not ended, and may not by itself. */
export function newsMail(draft: Draft, task: StoredTask, news: string): Mail {
  return { ...about(draft, task, task.author, "news", `${named(task)} ${news}.`), gather: true };
}

export function reminderMail(draft: Draft, task: StoredTask, to: Party, { handover, since }: Hold): Mail {
  const choice = `Go on with it, or end it with the task tool: {action: "done" or "fail", id: "${task.id}", result}`;
  const mail = about(
    draft,
    task,
    to,
    "reminder",
    `${named(task)} is still yours, and its author is waiting. ${choice}.`,
  );
  return { ...mail, part: { ...mail.part, handover, since } };
}

export function editedMail(draft: Draft, task: StoredTask, to: Party, by: Party): Mail {
  const content = [`${named(task)} is still yours, and has been changed. This is now all of it.`, task.details];
  return { ...about(draft, task, to, "edit", content.filter(Boolean).join("\n\n")), from: by };
}

/** Tells a holder that the task is no longer its own. A stand-in passes on only what an agent sent. */
export function withdrawalMail(draft: Draft, task: StoredTask, to: Party, why: string, wake: boolean): Mail {
  const mail = about(draft, task, to, "withdrawal", `${named(task)} is no longer yours: ${why}. Stop working on it.`);
  const withdraws = handoverId(task);
  const part = { ...mail.part, withdraws };
  return { ...mail, wake, part, ...(to.origin && { from: task.author, replyTo: withdraws }) };
}

function about(draft: Draft, task: StoredTask, to: Party, subject: string, content: string): Mail {
  const { id, state, thread, cause } = task;
  return {
    id: derivedId(subject, thread, `${draft.board.revision}`),
    to,
    content,
    wake: true,
    thread,
    hops: cause.hops + 1,
    chain: cause.chain ?? thread,
    part: { id, repository: draft.repository, state },
  };
}

function named({ id, title }: StoredTask): string {
  return `Task ${id}, ${quote(title)},`;
}
