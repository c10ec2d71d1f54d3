import { EventEmitter, once } from "node:events";
import { BridgeError, defaultLimits, entryId, type FeatureContext, type Message } from "@bridge-harness/core/internal";
import { hasCode } from "@bridge-harness/system";
import { findAddressee } from "./addressee.ts";
import { partyOf } from "./audience.ts";
import { Desk } from "./desk.ts";
import { type Draft, unknownTask } from "./draft.ts";
import { edit } from "./edit.ts";
import { keepFiles, withFiles } from "./files.ts";
import { Holder } from "./holder.ts";
import { limited, shortened, taskId, taskIds, titleAndDetails } from "./input.ts";
import { change } from "./journal.ts";
import { givesUp } from "./last-line.ts";
import * as moves from "./moves.ts";
import { offerSchema } from "./offer.ts";
import { recallTask } from "./recall.ts";
import { boardSchema, isFinished, type StoredTask } from "./records.ts";
import { repositoryOf } from "./repository.ts";
import { checkRight } from "./rights.ts";
import { finish } from "./steps.ts";
import { take } from "./take.ts";
import type { NewTask, Outcome, Taken, Task, TaskEdit, Verdict } from "./task.ts";
import { judge } from "./verdict.ts";
import { readTask, readTasks, stuckBecause, viewOf } from "./views.ts";

/** What one agent does with tasks. A change that is run again after a reconnect finds that it was made. */
export class Client {
  readonly #context: FeatureContext;
  readonly #holder: Holder;
  readonly #desks = new Map<string, Desk>();
  readonly #events = new EventEmitter().setMaxListeners(0);
  #watching: Promise<void> | undefined;

  constructor(context: FeatureContext, startedAt: number) {
    const reconsider = (): void => {
      for (const desk of this.#desks.values()) desk.reconsider();
    };
    this.#context = context;
    this.#holder = new Holder(context, startedAt, reconsider);
    context.activity.onChange(reconsider);
    context.activity.onContextLost((inTurn) => {
      if (this.holdsTask) context.inBackground("get its task again", recallTask(context, inTurn));
    });
  }

  get holdsTask(): boolean {
    return [...this.#desks.values()].some(({ handover }) => handover);
  }

  /** `note` is that of a nudge. A stand-in can be given a task in any repository. */
  async look(note?: unknown): Promise<void> {
    const offered = offerSchema.safeParse(note).data;
    if (offered) return this.#desk(offered.repository).consider(offered);
    const self = this.#context.self();
    const boards = self.origin ? await this.#context.records("board", boardSchema).list() : [];
    for (const repository of [repositoryOf(self), ...boards.map((board) => board.repository)]) this.#desk(repository);
    await Promise.all([...this.#desks.values()].map((desk) => desk.look()));
  }

  async add(given: NewTask): Promise<Task> {
    const context = this.#context;
    const text = titleAndDetails(given.title, given.details);
    const after = taskIds(given.after ?? []);
    const chosen = given.id?.trim() ? taskId(given.id) : undefined;
    await context.activity.ready();
    const {
      taskAttempts = 3,
      taskGraceSeconds = 30,
      unfinishedTasks = Infinity,
    } = { ...defaultLimits, ...context.limits() };
    const addressee = await findAddressee(context, given.to);
    const thread = entryId();
    const addition = {
      ...text,
      ...addressee,
      after,
      token: thread,
      thread,
      author: partyOf(context.self()),
      team: given.team ?? context.self().team,
      isLeads: context.self().duty === "lead" || undefined,
      mostAttempts: taskAttempts,
      graceMs: taskGraceSeconds * 1000,
      cause: await context.activity.handOut(thread),
    };
    let id: string | undefined;
    return withFiles(context, given.attach, `task-${thread}`, (attachments) =>
      this.#change(async (draft) => {
        const earlier = await draft.find(id);
        if (earlier?.token === thread) return earlier;
        id = chosen ?? (await moves.freeId(draft));
        return moves.add(draft, id, { ...addition, attachments }, unfinishedTasks);
      }),
    );
  }

  async list(): Promise<Task[]> {
    return readTasks(this.#context.records, await this.#repository());
  }

  async get(typed: string): Promise<Task> {
    const repository = await this.#repository();
    const task = await readTask(this.#context, repository, taskId(typed));
    if (task) return viewOf(task, repository);
    throw unknownTask(typed);
  }

  async take(typed: string | undefined): Promise<Taken | undefined> {
    const wanted = typed?.trim() ? taskId(typed) : undefined;
    const repository = await this.#repository();
    this.#holder.turn = undefined;
    return take(this.#context, repository, wanted).finally(() => this.#lookSoon(repository));
  }

  async finish(wanted: "done" | "failed", outcome: Outcome): Promise<Task> {
    const context = this.#context;
    const result = limited("result", outcome.result);
    let id = outcome.id?.trim() ? taskId(outcome.id) : undefined;
    await context.activity.ready();
    // A worker's verdict means the same through the tool as in its final answer.
    const state = context.activity.answersInTurn && givesUp(result ?? "") ? "failed" : wanted;
    const by = partyOf(context.self());
    const cause = await context.activity.cause();
    // An agent that has moved to another project still holds its task in the one before.
    const [repository] = [...this.#desks].find(([, desk]) => desk.handover) ?? [];
    return withFiles(context, outcome.attach, `result-${entryId()}`, (resultAttachments) =>
      this.#change(async (draft) => {
        id ??= draft.holdOf(by.id)?.task;
        if (!id)
          throw new BridgeError(
            "NOT_HOLDER",
            "you hold no task. It may have been cancelled, or gone to another agent.",
          );
        const task = await draft.get(id);
        const isOwn = task.holder?.id === by.id;
        if (isOwn && task.state === state && task.result === result) return task;
        if (isOwn && task.state === "working")
          return finish(draft, task, { state, result, resultAttachments, by, cause }, context);
        const where = task.state === "working" ? `is held by ${task.holder?.name}` : `is ${task.state}`;
        throw new BridgeError(
          "NOT_HOLDER",
          `task ${id} ${where}, so you cannot end it, and your result was not kept. Send it as a message if it matters.`,
        );
      }, repository),
    );
  }

  async judge(approves: boolean, verdict: Verdict): Promise<Task> {
    const { activity, proofs, self } = this.#context;
    const [id, words] = [taskId(verdict.id), limited("result", verdict.result)];
    if (!approves && !words) throw new BridgeError("INVALID_INPUT", "a rejection must say what is to be changed.");
    await activity.ready();
    const unread = activity.isCommand ? [] : (await activity.unread()).map((message) => message.id);
    return this.#change((draft) =>
      judge(draft, id, { approves, words, commit: verdict.commit, unread, proofs, by: partyOf(self()) }),
    );
  }

  /** For mail that reached the agent before this was loaded. */
  heard(messages: readonly Message[]): void {
    this.#holder.heard(messages);
  }

  async cancel(typed: string, reason: string | undefined): Promise<Task> {
    const [id, result] = [taskId(typed), limited("result", reason)];
    const cause = await this.#context.activity.cause();
    return this.#change(async (draft) => {
      const task = await draft.get(id);
      if (task.state === "cancelled") return task;
      await checkRight(this.#context, task, "cancel");
      if (task.state === "done") throw new BridgeError("TASK_ENDED", `task ${id} is already done.`);
      // Cancelling a failed task is how the person says that they have seen it.
      const ending = task.state === "failed" ? { result: task.result, isKnown: true } : { result };
      return moves.end(draft, id, { state: "cancelled", by: partyOf(this.#context.self()), cause, ...ending });
    });
  }

  async edit(typed: string, { title, details, to, after }: TaskEdit): Promise<Task> {
    const context = this.#context;
    const id = taskId(typed);
    if ([title, details, to, after].every((each) => each === undefined))
      throw new BridgeError("INVALID_INPUT", "an edit needs a new title, details, to or after.");
    await context.activity.ready();
    const addressee = to === undefined ? undefined : await findAddressee(context, to);
    const revision = { title, details, addressee, after: after && taskIds(after) };
    return this.#change(async (draft) => {
      await checkRight(context, await draft.get(id), "edit");
      return edit(draft, id, revision, partyOf(context.self()));
    });
  }

  async retry(typed: string, advice = ""): Promise<Task> {
    const context = this.#context;
    const id = taskId(typed);
    const task = await readTask(context, await this.#repository(), id);
    if (!task) throw unknownTask(typed);
    await checkRight(context, task, "retry");
    const details = limited("details", [task.details, advice.trim()].filter(Boolean).join("\n\n"));
    if (task.state === "done" && task.landed) {
      const { title, to, audience, team, attachments: attach } = task;
      const followUp = { title: `Follow up ${id}: ${title}`, details, after: [id], team, attach };
      return this.add({ ...followUp, to: audience.agent ? `id:${audience.agent}` : to });
    }
    const thread = entryId();
    const fresh = { thread, details, cause: await context.activity.handOut(thread) };
    await keepFiles(context, { ...task, resultAttachments: undefined });
    return this.#change((draft) =>
      moves.retry(draft, id, fresh, partyOf(context.self()), context.limits().unfinishedTasks ?? Infinity),
    );
  }

  async wait(typed: string, given: AbortSignal | undefined): Promise<Task> {
    const context = this.#context;
    const [id, repository] = [taskId(typed), await this.#repository()];
    const desk = this.#desk(repository);
    const key = moves.waitingKey(repository, id, context.self().id);
    const over = new AbortController();
    const signal = AbortSignal.any([context.closed, over.signal, ...(given ? [given] : [])]);
    this.#watching ??= context.records("board", boardSchema).watch(() => this.#events.emit("change"));
    await Promise.all([this.#watching, context.claim(key)]);
    desk.waiters++;
    try {
      for (;;) {
        const changed = Promise.allSettled([once(this.#events, "change", { signal })]);
        void desk.look();
        const task = await readTask(context, repository, id).catch((error: unknown) => {
          if (signal.aborted || !hasCode(error, "BROKER_UNREACHABLE")) throw error;
          return "unknown" as const;
        });
        if (!task) throw unknownTask(id);
        if (task !== "unknown" && (isFinished(task) || stuckBecause(task) || signal.aborted))
          return viewOf(task, repository);
        await changed;
      }
    } finally {
      desk.waiters--;
      over.abort();
      await Promise.allSettled([context.release(key)]);
    }
  }

  /** A program's reply to the message that handed it a task finishes that. The reply itself tells the author. */
  async answer(handover: string, answer: { readonly reply: Message } | { readonly failure: string }): Promise<boolean> {
    // The message can be answered before the look that handed it over has ended.
    await Promise.all([...this.#desks.values()].map((desk) => desk.looking));
    const deskOf = (): string | undefined => [...this.#desks].find(([, desk]) => desk.handover === handover)?.[0];
    // A steward hands a task over again under a new id, which this agent may have yet to see on the board.
    if (!deskOf()) await Promise.all([...this.#desks.values()].map((desk) => desk.handover && desk.look()));
    const repository = deskOf();
    if (!repository) return false;
    const by = partyOf(this.#context.self());
    const ending: moves.Ending =
      "failure" in answer
        ? { state: "failed", result: shortened(answer.failure), by }
        : {
            // A stand-in passes on what a model answered, which has no other way to fail the task.
            state: this.#context.self().origin && givesUp(answer.reply.content) ? "failed" : "done",
            result: shortened(answer.reply.content || (JSON.stringify(answer.reply.data) ?? "")),
            resultAttachments: answer.reply.attachments,
            by,
            isKnown: true,
          };
    await withFiles(this.#context, ending.resultAttachments, `result-${handover}`, () =>
      change(this.#context, repository, async (draft) => {
        const task = await moves.heldTask(draft, handover);
        if (task) await finish(draft, task, ending, this.#context);
      }),
    );
    this.#lookSoon(repository);
    return true;
  }

  async #repository(): Promise<string> {
    await this.#context.activity.ready();
    return repositoryOf(this.#context.self());
  }

  async #change(work: (draft: Draft) => Promise<StoredTask>, given?: string): Promise<Task> {
    const repository = given ?? (await this.#repository());
    return viewOf(await change(this.#context, repository, work).finally(() => this.#lookSoon(repository)), repository);
  }

  #desk(repository: string): Desk {
    const desk = this.#desks.get(repository) ?? new Desk(this.#context, repository, this.#holder);
    this.#desks.set(repository, desk);
    return desk;
  }

  #lookSoon(repository: string): void {
    if (!this.#context.activity.isCommand) void this.#desk(repository).look();
  }
}
