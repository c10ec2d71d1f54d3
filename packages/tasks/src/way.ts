// What the board keeps about work that has to be landed. It names folders, branches and commits, and opens none.
import type { FeatureContext } from "@bridge-harness/core/internal";
import * as z from "zod/mini";

/** At `start`, a task waits for its holder's folder to be made ready. At the others, its holder has said `done`. */
export type Step = "start" | "check" | "review" | "land";

/** How a holder ends a task: a model with the `tool`, a program by its `reply`, and a worker by its final `answer`. */
export type EndsBy = "tool" | "reply" | "answer";

/** A folder whose agents' tasks are done only once a steward has landed them. */
export interface Workplace {
  /** The id of the person whose machine has the folder. */
  readonly home: string;
  readonly folder: string;
  /** Names the steward's queue. */
  readonly queue: string;
}

/** Why a task waits for the person. Its holder can take another meanwhile. */
export interface Wait {
  readonly kind: "review" | "landing";
  /** Follows "Task t1 waits". It holds no peer's text. */
  readonly reason: string;
  readonly detail?: string;
  readonly remedy: string;
  /** Its author is told too, since it can do something about it. */
  readonly isStuck?: boolean;
}

/** The review that is awaited. */
export interface Review {
  readonly reviewer: { readonly id: string; readonly name: string };
  /** The id of the message that asked for it. */
  readonly request: string;
  /** The id of the reviewer that each request for this commit went to. */
  readonly asked: readonly string[];
}

/** How far a task has come on its way to being landed. */
export interface Way extends Workplace {
  readonly step?: Step;
  /** Absent if mail does not set its holder going, so that it gets a task only by calling `take`. */
  readonly endsBy?: EndsBy;
  /** Its holder is waiting in `take` for it. */
  readonly isAwaited?: boolean;
  /** The ids of all who have worked on it. */
  readonly builders: readonly string[];
  /** How often it has gone back to its holder, and why it last did. */
  readonly rounds: number;
  readonly feedback?: string;
  /** What its holder is told of its folder. */
  readonly briefing?: string;
  readonly branch?: string;
  /** Its change is the difference between these two. */
  readonly base?: string;
  readonly commit?: string;
  /** What its reviewer and its author should look at twice. */
  readonly caution?: string;
  readonly review?: Review;
  /** The names of those who have approved `commit`. */
  readonly approvals?: readonly string[];
  /** What they said of it. A later reviewer is not shown this, so that its opinion is its own. */
  readonly remarks?: string;
  /** That the person approved `commit`. Anyone on the broker could add a name to `approvals`. */
  readonly proof?: string;
  readonly wait?: Wait;
  /** When its steward began the move that lands it. Nobody else can end it during that. */
  readonly sealedAt?: number;
}

/** Where a holder did its work. */
export interface Whereabouts {
  readonly folder?: string;
  readonly branch?: string;
}

const text = z.string().check(z.minLength(1));
const maybeText = z.optional(z.string());
const flag = z.optional(z.boolean());
const workplace = z.object({ home: text, folder: text, queue: text });

export const stepSchema: z.ZodMiniType<Step> = z.enum(["start", "check", "review", "land"]);
export const whereaboutsSchema: z.ZodMiniType<Whereabouts> = z.object({ folder: maybeText, branch: maybeText });

/** By repository. */
export const workplacesSchema: z.ZodMiniType<{ readonly places: readonly Workplace[] }> = z.object({
  places: z.array(workplace),
});

export const waySchema: z.ZodMiniType<Way> = z.extend(workplace, {
  step: z.optional(stepSchema),
  endsBy: z.optional(z.enum(["tool", "reply", "answer"])),
  isAwaited: flag,
  builders: z.array(text),
  rounds: z.int(),
  feedback: maybeText,
  briefing: maybeText,
  branch: maybeText,
  base: maybeText,
  commit: maybeText,
  caution: maybeText,
  review: z.optional(z.object({ reviewer: z.object({ id: text, name: text }), request: text, asked: z.array(text) })),
  approvals: z.optional(z.array(text)),
  remarks: maybeText,
  proof: maybeText,
  wait: z.optional(
    z.object({ kind: z.enum(["review", "landing"]), reason: text, detail: maybeText, remedy: text, isStuck: flag }),
  ),
  sealedAt: z.optional(z.number()),
});

export function endsBy({ kind, answersInTurn }: FeatureContext["activity"]): EndsBy {
  return kind === "program" ? "reply" : answersInTurn ? "answer" : "tool";
}

/** Whether the holder has said `done`, so that its death or silence changes nothing. */
export function isSubmitted(step: Step | undefined): step is Exclude<Step, "start"> {
  return step !== undefined && step !== "start";
}
