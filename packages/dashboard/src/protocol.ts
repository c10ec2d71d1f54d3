// What the server and the page say to each other. They ship together, so it carries no version.
import type { Attachment, Attention, Connection, Delivery, Message, Reservation } from "@bridge-harness/core";
import type { Entry } from "@bridge-harness/kit/transcript";
import type { NewTask, Task } from "@bridge-harness/tasks";
import type { Report } from "@bridge-harness/usage/internal";

export type Party =
  | { readonly type: "agent"; readonly id: string; readonly name: string }
  | { readonly type: "room"; readonly project: string; readonly room: string };

/** The recent messages between two parties, in either direction. */
export interface Exchange {
  readonly between: readonly [Party, Party];
  readonly count: number;
}

/** An agent that the bridge started on this machine. */
export interface Spawned {
  readonly name: string;
  /** Its id on the roster. */
  readonly id?: string;
  readonly kind: "worker" | "pane";
  readonly detail: string;
  readonly stoppable: boolean;
}

export interface Overview extends Omit<Attention, "active"> {
  /** The ids of the person at the page. They write under the first. */
  readonly me: readonly string[];
  /** That of the folder in which the dashboard was started. */
  readonly repository?: string;
  readonly reservations: readonly Reservation[];
  readonly spawned: readonly Spawned[];
  /** Busiest first. */
  readonly exchanges: readonly Exchange[];
  /** Why some of this is missing or out of date, other than a broker that is away. */
  readonly problem?: string;
}

/** What every view knows of a repository's tasks. */
export interface BoardSummary {
  readonly repository: string;
  readonly unfinished: number;
  /** Those that are held, and those that a need is about. */
  readonly notable: readonly TaskBrief[];
}

export type TaskBrief = Pick<
  Task,
  "id" | "repository" | "title" | "state" | "assignee" | "stuck" | "waiting" | "since"
>;

export interface BoardQuery {
  /** Default: all. */
  readonly repository?: string;
  readonly search?: string;
  /** How many tasks each column shows. */
  readonly most: number;
  /** The id of a task that is shown wherever it stands. */
  readonly at?: string;
}

/** The tasks of one repository. */
export interface Board {
  readonly repository: string;
  readonly columns: readonly Column[];
}

export interface Column {
  readonly name: "To do" | "Working" | "Ended";
  /** The first of `count`. */
  readonly tasks: readonly Task[];
  readonly count: number;
}

/** What a task has landed, or is waiting to. */
export interface Change {
  readonly commit: string;
  readonly files: readonly ChangedFile[];
}

export interface ChangedFile {
  readonly path: string;
  /** What git says of it beside its lines, such as a new mode or a former name. */
  readonly notes: readonly string[];
  readonly lines: readonly ChangedLine[];
}

/** A line with neither number is git's own, such as the start of a hunk. */
export interface ChangedLine {
  readonly before?: number;
  readonly after?: number;
  /** With its sign. */
  readonly text: string;
}

export interface Judgement {
  readonly repository: string;
  readonly id: string;
  /** The one that the person was shown. */
  readonly commit: string;
  readonly approves: boolean;
  readonly words: string;
}

/** The report, with its amounts in words. */
export interface ShownReport extends Pick<Report, "since" | "branches"> {
  readonly repository: string;
  readonly until: number;
  /** Latest first. */
  readonly landed: ReportedTasks<Report["landed"][number]>;
  /** Those that went wrong come first. */
  readonly notLanded: ReportedTasks<Report["notLanded"][number]>;
  readonly delays: readonly string[];
  /** Absent if there was no agent to count. */
  readonly cost?: string;
  readonly agents: readonly { readonly name: string; readonly spent: string }[];
  readonly estimateNote: string;
  readonly budgets: readonly Budget[];
  readonly chart: Chart;
}

interface ReportedTasks<Reported> {
  /** The first of `count`. */
  readonly tasks: readonly (Reported & { readonly cost?: string })[];
  readonly count: number;
}

export interface Budget {
  readonly id: string;
  readonly owner: string;
  readonly text: string;
  /** 1 or more once it is spent. */
  readonly share: number;
}

export interface Chart {
  readonly by: "hour" | "day";
  /** With no gaps. One in which no request was made has no `text`. */
  readonly bars: readonly { readonly at: number; readonly amount: number; readonly text?: string }[];
}

export interface TeamSummary {
  readonly key: string;
  readonly name: string;
  readonly repository: string;
  readonly into?: string;
  readonly members: number;
  /** How many of them are kept running. */
  readonly up: number;
}

export type ServerEvent =
  /** `revision` changes with any task. */
  | { readonly type: "boards"; readonly boards: readonly BoardSummary[]; readonly revision: number }
  | { readonly type: "connection"; readonly connection: Connection }
  | { readonly type: "overview"; readonly overview: Overview }
  | { readonly type: "message"; readonly message: Message }
  | { readonly type: "deliveries"; readonly deliveries: readonly Delivery[] };

/** A part of the traffic. All that are given must hold. */
export interface View {
  readonly project?: string;
  readonly room?: string;
  /** Ids. One gives an agent's messages, and two their conversation. */
  readonly agents: readonly string[];
  /** The id of any message in it. */
  readonly thread?: string;
  readonly search?: string;
}

export interface TrafficPage {
  /** Oldest first. */
  readonly messages: readonly Message[];
  readonly deliveries: readonly Delivery[];
  readonly next?: string;
  /** How many entries were looked at, if the scan gave up before it had filled the page. */
  readonly gaveUpAfter?: number;
  /** For a page `around` a message: how many newer ones it leaves out. */
  readonly newer?: number;
}

export interface Letter {
  readonly to: Party;
  readonly text: string;
  readonly replyTo?: string;
  /** The message's id, which the page chooses so that it can send `again` when it has not learned the outcome. */
  readonly id?: string;
  readonly again?: boolean;
}

export interface DialogDecision {
  /** The ids of the agent and of its need. */
  readonly agent: string;
  readonly need: string;
  readonly allows: boolean;
  /** For each of its questions, the place of the choice, from 0. */
  readonly choices: readonly number[];
  readonly reason: string;
}

/** Requests with the same `key` add one task. */
export type TaskOrder = Pick<NewTask, "title" | "details" | "to" | "after"> & { repository: string; key: string };

/** Each is a POST of `input` to `api/NAME`. A failure is answered with `{ error }`. */
export interface Calls {
  history: { input: View & { before?: string; around?: string }; output: TrafficPage };
  boards: { input: BoardQuery; output: readonly Board[] };
  change: { input: { repository: string; id: string }; output: Change };
  opening: { input: object; output: { hasTeam: boolean } };
  /** By default since the person last looked, or for a day if they never have. */
  report: { input: { repository: string; since?: number }; output: ShownReport };
  looked: { input: { repository: string; until: number }; output: object };
  costs: {
    input: { repository: string; ids: readonly string[] };
    output: { repository: string; costs: Record<string, string> };
  };
  teams: { input: object; output: readonly TeamSummary[] };
  team: { input: { key: string; up: boolean }; output: object };
  budget: { input: { id: string; limit: string }; output: { caveat?: string } };
  peek: { input: { agent: string }; output: { steps?: readonly Entry[] } };
  /** The text of an attached diff. */
  preview: { input: Attachment; output: { text: string } };
  /** Fails with the reason if a download would. */
  "find-attachment": { input: Attachment; output: object };
  /** Has the states of these messages reported again. */
  recheck: { input: { ids: readonly string[] }; output: object };
  send: { input: Letter; output: { caveat?: string } };
  wakes: { input: { agent?: string; paused: boolean }; output: object };
  release: { input: { project: string; holder: string; path: string }; output: object };
  stop: { input: { name: string }; output: object };
  interrupt: { input: { agent: string }; output: object };
  forget: { input: { agent: string }; output: object };
  dismiss: { input: { needs: readonly string[] }; output: object };
  "wake-again": { input: { need: string }; output: object };
  /** Lets a colleague's mail in, or refuses it. */
  decide: { input: { member: string; standing: "allowed" | "refused" }; output: object };
  "answer-dialog": { input: DialogDecision; output: object };
  judge: { input: Judgement; output: object };
  "add-task": { input: TaskOrder; output: { caveat?: string } };
  "cancel-task": { input: { repository: string; id: string }; output: object };
  "retry-task": { input: { repository: string; id: string }; output: object };
}
