import type { Proofs, Statement } from "@bridge-harness/core/internal";
import { BridgeError, quote } from "@bridge-harness/system";
import type { Draft } from "./draft.ts";
import type { Party, StoredTask } from "./records.ts";
import { advance, isOnItsWay, sendBack, type TaskOnItsWay } from "./steps.ts";

export interface Judgement {
  readonly approves: boolean;
  readonly by: Party;
  readonly proofs: Proofs;
  readonly words?: string;
  /** The commit that was read, or the start of its name. */
  readonly commit?: string;
  /** The ids of mail that the reviewer has yet to read. */
  readonly unread?: readonly string[];
}

/** Only the reviewer that was asked can judge a task, and only the commit that it was shown. */
export async function judge(draft: Draft, id: string, judgement: Judgement): Promise<StoredTask> {
  const { approves, by, proofs, words = "", commit = "", unread = [] } = judgement;
  const task = await draft.get(id);
  const isAsked = isOnItsWay(task) && task.way.review?.reviewer.id === by.id;
  if (approves && !isAsked && task.way?.approvals?.includes(by.name)) return task;
  if (!isOnItsWay(task) || !task.way.review) {
    throw new BridgeError("NOT_IN_REVIEW", `task ${id} is not waiting for a review, so your verdict was not kept.`);
  }
  const { review, approvals = [] } = task.way;
  if (!isAsked) {
    throw new BridgeError("NOT_ALLOWED", `only ${quote(review.reviewer.name)} can approve or reject task ${id}.`);
  }
  // Taking the person's id is not enough, whether to approve or to reject.
  const proof = by.id === task.way.home ? proofs.prove(approvalOf(task)) : task.way.proof;
  const wasShown = !unread.includes(review.request) || review.asked.filter((each) => each === by.id).length > 1;
  if (!wasShown || !task.way.commit?.startsWith(commit.trim().toLowerCase())) {
    throw new BridgeError("STALE_REVIEW", `task ${id} has changed since you saw it. Read its new change first.`);
  }
  if (!approves) return sendBack(draft, task, `${quote(by.name)} rejected it:\n${words.replace(/^/gm, "> ")}`);
  const approved = { approvals: [...approvals, by.name], proof, review: undefined, wait: undefined };
  const remark = words && `${quote(by.name)} approved it:\n${words.slice(0, 2000).replace(/^/gm, "> ")}`;
  const remarks = [task.way.remarks, remark.replace(/\p{Cs}$/u, "")].filter(Boolean).join("\n\n") || undefined;
  return advance(draft, task, { ...approved, remarks, step: "land" });
}

/** What the person signs: this change, of this task. */
export function approvalOf({ id, thread, way }: TaskOnItsWay): Statement {
  return ["review", id, thread, way.base, way.commit];
}
