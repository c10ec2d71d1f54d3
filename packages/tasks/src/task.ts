import type { Attachable, Attachment, Message } from "@bridge-harness/core";

/** An `open` task is ready for an agent. A `blocked` one waits for those that it comes after. */
export type TaskState = "open" | "blocked" | "working" | "done" | "failed" | "cancelled";

export interface Task {
  readonly id: string;
  readonly title: string;
  readonly state: TaskState;
  /** The name of the agent that holds it, or held it when it ended. */
  readonly assignee: string | null;
  /** What its holder said, or why it failed or was cancelled. */
  readonly result: string | null;
  /** How often it has been handed out. A holder that met a usage limit does not count. */
  readonly attempts: number;
  readonly details?: string;
  /** The name of who added it. */
  readonly author: string;
  /** The name of who cancelled it, unless the bridge did. */
  readonly cancelledBy?: string;
  /** An agent's name, or `role:NAME`. */
  readonly to?: string;
  readonly after: readonly string[];
  /** Why it will not end unless somebody steps in: what it comes after has failed, or its holder has stopped. */
  readonly stuck?: string;
  /** How the attempt before ended. */
  readonly note?: string;
  /** What a `working` task waits for, once its holder has said `done` in a worktree of ours. */
  readonly step?: "check" | "review" | "land";
  /** What it waits for the person to do, in words that follow "It waits". */
  readonly waiting?: string;
  /** The branch that has its work. */
  readonly branch?: string;
  /** The commit that is being checked or reviewed, and then the one that landed. */
  readonly commit?: string;
  /** Its change is the difference between this commit and `commit`. */
  readonly base?: string;
  /** How often it has gone back to its holder. */
  readonly rounds?: number;
  /** While it is being worked on, why it last went back: the end of the check's output, the objections or the conflict. */
  readonly feedback?: string;
  /** Of a done task: false if its holder worked elsewhere than in a worktree of ours. Absent if it changed nothing. */
  readonly landed?: boolean;
  /** The branch that it landed on. */
  readonly into?: string;
  readonly attachments: readonly Attachment[];
  readonly resultAttachments: readonly Attachment[];
  /** As in an agent's profile. */
  readonly repository: string;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
  /** When it came into its state. */
  readonly since: number;
}

export interface NewTask {
  readonly title: string;
  readonly details?: string;
  /** An agent or `role:NAME`. Default: any other agent of the repository that was started for work or has a role. */
  readonly to?: string;
  /** The ids of tasks that must be done first. */
  readonly after?: readonly string[];
  /** Default: the next of `t1`, `t2` and so on. */
  readonly id?: string;
  readonly attach?: readonly Attachable[];
  /** The team whose lead may change it. Default: the author's. */
  readonly team?: string;
}

/** What is absent stays as it is. `to: "*"` is for any agent, and `after: []` waits for nothing. */
export type TaskEdit = Partial<Pick<NewTask, "title" | "details" | "to" | "after">>;

export interface Outcome {
  /** Default: the task that this agent holds. */
  readonly id?: string;
  readonly result?: string;
  readonly attach?: readonly Attachable[];
}

export interface Verdict {
  readonly id: string;
  /** The objections, or a remark. */
  readonly result?: string;
  /** The commit that was read. The verdict is refused if the task has another by now. */
  readonly commit?: string;
}

export interface Taken {
  readonly task: Task;
  /** From its author, with the text and the results of what it came after. */
  readonly message: Message;
}

/** The board of an agent's repository. Each change resolves once the broker has it. */
export interface TaskBoard {
  add(task: NewTask): Promise<Task>;
  /** Oldest first. */
  list(): Promise<Task[]>;
  /** Rejects with `UNKNOWN_TASK`. */
  get(id: string): Promise<Task>;
  /** Takes this task, or the next that fits if there is one. An agent that holds a task gets that again. */
  take(id?: string): Promise<Taken | undefined>;
  /** Rejects with `NOT_HOLDER` unless this agent still holds the task, as does `fail`. */
  done(outcome?: Outcome): Promise<Task>;
  fail(outcome?: Outcome): Promise<Task>;
  /** Rejects unless this agent is the one that was asked to review the task, as does `reject`. */
  approve(verdict: Verdict): Promise<Task>;
  /** Sends the task back to its holder. */
  reject(verdict: Verdict): Promise<Task>;
  /** For its author, its holder, its team's lead or the person. The holder may not `edit` or `retry`. */
  cancel(id: string, reason?: string): Promise<Task>;
  /** Changes a task that is not done. Of one that is being worked on, only the text; its holder is told. */
  edit(id: string, changes: TaskEdit): Promise<Task>;
  /**
   * Opens a failed, cancelled or working task again, with all its attempts, and `advice` added to its details. For one
   * that has landed, it adds a follow-up, and resolves with that.
   */
  retry(id: string, advice?: string): Promise<Task>;
  /** Resolves once the task has ended or is stuck, or `signal` aborts. An author that waits is not also sent mail. */
  wait(id: string, options?: { readonly signal?: AbortSignal }): Promise<Task>;
}
