import { setTimeout as sleep } from "node:timers/promises";
import type { FeatureContext } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { concerns, hasWorkFrom, isCalledFor, narrowestFirst, partyOf, queueOf } from "./audience.ts";
import type { Draft } from "./draft.ts";
import type { Holder } from "./holder.ts";
import { change, isUnsettled } from "./journal.ts";
import { postKept } from "./letters.ts";
import { Lookout } from "./lookout.ts";
import { handoverMail } from "./mail.ts";
import { assign } from "./moves.ts";
import { type Offer, offer } from "./offer.ts";
import { type Board, boardSchema, type Hold, type Queue } from "./records.ts";
import { begin, resumable, resume } from "./steps.ts";
import { Stillness } from "./stillness.ts";
import { endsBy } from "./way.ts";

const afterOutageMs = 3000;
const fullMailboxMs = 3000;
/** How long the first agent that is offered a task has to take it. */
const standbyMs = 2000;

/**
 * One agent at one board. It looks when it is nudged, when it comes free, and now and again while another agent
 * holds a task that concerns it. So a board on which nothing is being worked on makes no traffic.
 */
export class Desk {
  /** The id of the message that handed over the task that this agent holds. */
  handover: string | undefined;
  /** How many calls wait for a task to end, which any other may be holding up. */
  waiters = 0;
  readonly #context: FeatureContext;
  readonly #repository: string;
  readonly #holder: Holder;
  readonly #lookout: Lookout;
  readonly #stillness: Stillness;
  /** Whether the last look found a task that this agent holds or could take. */
  #hasWork = false;
  /** Whether it found mail that is, or may come to be, kept for this agent. */
  #expectsMail = false;
  #heldSince: number | undefined;
  #condition = "";
  #looking: Promise<void> | undefined;
  #isStale = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(context: FeatureContext, repository: string, holder: Holder) {
    this.#context = context;
    this.#repository = repository;
    this.#holder = holder;
    this.#lookout = new Lookout(context, repository);
    this.#stillness = new Stillness(context);
    context.closed.addEventListener("abort", () => clearTimeout(this.#timer));
    // No nudge gets into a full mailbox.
    context.activity.onHeard(() => this.#expectsMail && void this.look());
  }

  /** The look that is under way. */
  get looking(): Promise<void> | undefined {
    return this.#looking;
  }

  /** Resolves once it has seen the board as it is now. Never rejects. */
  look(): Promise<void> {
    this.#isStale = true;
    this.#looking ??= this.#keepLooking();
    return this.#looking;
  }

  /** Takes a task if it can, and passes the offer on if any is left. */
  async consider({ audience, first, passed, isStandby }: Offer): Promise<void> {
    const context = this.#context;
    const read = (): Promise<Board | undefined> => context.records("board", boardSchema).get([this.#repository]);
    if (isStandby) await sleep(standbyMs, undefined, { ref: false });
    if (context.closed.aborted) return;
    const isDropped = isStandby && first !== undefined && queueOf(await read(), audience)?.first === first;
    await this.look();
    const board = isStandby && !isDropped ? undefined : await read();
    if (!board || !queueOf(board, audience)) return;
    await offer(context, board, audience, this.handover ? passed : [...passed, context.self().id]);
  }

  /** Call when the agent may have changed what it is doing. */
  reconsider(): void {
    const { activity } = this.#context;
    const { failure, role } = this.#context.self();
    const { kind, isFree, isIdle } = activity;
    const { turn } = this.#holder;
    const waits = turn && this.#heldSince !== undefined && activity.waitsSince(this.#heldSince);
    const condition = [kind, isFree, isIdle, turn?.id, waits, failure?.at, failure?.kind, role].join();
    const isNews = condition !== this.#condition;
    this.#condition = condition;
    if (isNews && (this.#hasWork || this.#looking) && (isIdle || this.handover)) void this.look();
  }

  async #keepLooking(): Promise<void> {
    const { closed, inBackground } = this.#context;
    let againMs = Infinity;
    do {
      this.#isStale = false;
      clearTimeout(this.#timer);
      const review = this.#review();
      inBackground("look after its tasks", review);
      againMs = await review.catch((error) => (hasCode(error, "UNSUPPORTED_VERSION") ? Infinity : afterOutageMs));
    } while (this.#isStale && !closed.aborted);
    this.#looking = undefined;
    if (againMs < Infinity && !closed.aborted) this.#timer = setTimeout(() => this.look(), againMs).unref();
  }

  /** Resolves with how soon to look again. */
  async #review(): Promise<number> {
    const context = this.#context;
    const repository = this.#repository;
    let board = await context.records("board", boardSchema).get([repository]);
    const { id } = context.self();
    const isMine = ({ agent, isAside }: Hold): boolean => agent === id && !isAside && !context.activity.isCommand;
    const canTake = (each: Board): boolean =>
      !each.holds.some(isMine) && Boolean(resumable(each.holds, id) ?? this.#queuesFor(each)[0]) && this.#isReady();
    const isOwed = (each: Board | undefined): boolean => each?.owed?.includes(id) ?? false;
    if (board && (isUnsettled(board) || canTake(board) || isOwed(board))) {
      board = await change(context, repository, async (draft) => {
        if (isOwed(draft.board)) await postKept(context, draft, id);
        if (canTake(draft.board)) await this.#take(draft);
        return draft.board;
      });
    }
    const hold = board?.holds.find(isMine);
    this.handover = hold?.handover;
    this.#heldSince = hold?.since;
    this.#hasWork =
      (board?.holds.some(({ agent }) => agent === id) ?? false) ||
      (board?.queues.some(({ audience }) => isCalledFor(context.self(), audience, repository)) ?? false);
    this.#expectsMail = isOwed(board) || (board !== undefined && hasWorkFrom(board, id));
    const watched = board?.holds.filter(
      (each) => each !== hold && (this.waiters > 0 || concerns(context.self(), each.audience, repository)),
    );
    const { retryAt = 0 } = context.self().failure ?? {};
    return Math.min(
      this.#hasWork && retryAt > context.now() ? retryAt - context.now() : Infinity,
      this.#stillness.follow(hold),
      isOwed(board) ? fullMailboxMs : Infinity,
      await this.#lookout.review(watched ?? []),
      hold ? await this.#holder.review(repository, hold) : Infinity,
    );
  }

  #isReady(): boolean {
    const { isCommand, isFree, kind } = this.#context.activity;
    return !isCommand && isFree && kind !== "reads";
  }

  /** Its last turn failed, and no time has come to try it again. */
  #isUnwell(): boolean {
    const { failure } = this.#context.self();
    return failure !== undefined && (failure.retryAt ?? Infinity) > this.#context.now();
  }

  /** Those whose tasks may wake this agent. After a failed turn or an Esc, as in a program, a task must name it. */
  #queuesFor({ queues }: Board): Queue[] {
    const self = this.#context.self();
    const takesAny = this.#context.activity.kind === "host" && !this.#isUnwell() && !this.#holder.turn?.interrupted;
    return narrowestFirst(queues).filter(
      ({ audience }) => isCalledFor(self, audience, this.#repository) && (audience.agent || takesAny),
    );
  }

  async #take(draft: Draft): Promise<void> {
    const { activity } = this.#context;
    const self = this.#context.self();
    if (await resume(draft, self.id)) return;
    for (const { first } of this.#queuesFor(draft.board)) {
      // It would only fail again in the same way.
      if (this.#isUnwell() && (await draft.get(first)).attempts > 0) continue;
      const task = await begin(draft, await assign(draft, first, partyOf(self), activity.forwards), this.#context);
      this.#holder.turn = undefined;
      if (task.way) return void this.#stillness.follow(task.way);
      const mail = await handoverMail(draft, task, partyOf(self), endsBy(activity));
      draft.mail.push(mail);
      this.handover = mail.id;
      return;
    }
  }
}
