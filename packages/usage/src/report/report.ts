import type { Need } from "@bridge-harness/core";
import type { Delay } from "@bridge-harness/core/internal";
import type { Task } from "@bridge-harness/tasks";
import type { Standing } from "../budgets/standing.ts";
import type { UsageRow } from "../costs/read.ts";
import type { Spending } from "../costs/spending.ts";

/** What was done in one repository since a time, what it cost, and what is left for the person. */
export interface Report {
  readonly since: number;
  /** In the order in which they landed. */
  readonly landed: readonly LandedTask[];
  /** Those that ended otherwise, and all that are unfinished. */
  readonly notLanded: readonly OtherTask[];
  /** How often tasks went back to their holders, in all. */
  readonly rounds: number;
  /** Oldest first. */
  readonly delays: readonly (Delay & { readonly lostMs: number })[];
  readonly usage: Spending;
  readonly agents: readonly UsageRow[];
  readonly budgets: readonly Standing[];
  readonly needs: readonly Need[];
  readonly branches: readonly Branch[];
}

interface ReportedTask extends Pick<Task, "id" | "title" | "assignee"> {
  readonly rounds: number;
  /** Absent if no request was counted for it. */
  readonly usage?: Spending;
}

export interface LandedTask extends ReportedTask {
  readonly into?: string;
  readonly commit?: string;
  /** Absent if this machine does not have the commit. */
  readonly size?: Size;
  /** What the landing pointed out, such as a change to the check itself. */
  readonly notes: readonly string[];
}

export interface OtherTask extends ReportedTask, Pick<Task, "state" | "branch"> {
  /** Where it stands, in a few words. */
  readonly standing: string;
  readonly why?: string;
}

export interface Size {
  readonly files: number;
  /** In lines. */
  readonly added: number;
  readonly removed: number;
}

/** A landing branch, as the landing knows it. */
export interface Branch {
  readonly into: string;
  readonly base: string;
  /** How many commits it has that the base lacks. */
  readonly ahead: number;
  readonly baseCheck?: "passed" | "failed";
  readonly mergeCommand: string;
}

export function standingOfTask({ state, step, assignee, after, rounds, landed, waiting }: Task): string {
  if (state === "done") return landed ? "landed" : landed === false ? "done, not landed" : "done, with no change";
  if (state === "blocked") return `waits for ${after.join(", ")}`;
  if (state !== "working") return state;
  if (waiting) return `waits ${waiting}`;
  if (step) return { check: "being checked", review: "in review", land: "landing" }[step];
  return rounds ? `back with ${assignee} (round ${rounds})` : `with ${assignee}`;
}
