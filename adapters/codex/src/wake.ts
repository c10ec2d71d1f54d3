import { setTimeout as sleep } from "node:timers/promises";
import type { TurnEnd } from "@bridge-harness/core";
import { type Agent, type Batch, messageOf, type Waker } from "@bridge-harness/kit";
import pLimit, { type LimitFunction } from "p-limit";
import * as z from "zod/mini";
import { ThreadDialogs } from "./dialog.ts";
import { isLastPart } from "./parts.ts";
import { type Item, isPersonsPrompt, statusOf, type Thread, type ThreadState, type Turn } from "./thread.ts";

const StatusChange = z.object({ threadId: z.string(), status: z.optional(z.unknown()) });
const Working = z.object({ type: z.literal("active"), activeFlags: z.tuple([]) });
/** A thread that a person began. Side conversations and subagents leave a terminal's thread where it is. */
const Begun = z.object({
  thread: z.object({
    id: z.string(),
    forkedFromId: z.nullish(z.string()),
    ephemeral: z.literal(false),
    parentThreadId: z.optional(z.null()),
  }),
});

/** Codex does not say whether the fork took this thread's terminal, as with /fork, or has one of its own. */
const forked = "its thread was forked, and may be off screen. The fork is another agent. A prompt here ends the wait";

/**
 * Codex tells only a subscriber of a turn's items. So during a turn we poll the thread, and call each poll a look. The
 * first comes soon after an event, and later ones less often.
 */
const firstLookMs = 50;
const slowestLookMs = 2000;
/** The pause after we start a turn. Polling would slow the daemon while it prepares that, and find nothing new. */
const ownTurnLookMs = 250;
const unloadMarginMs = 2000;
const startMs = 15_000;

/** Keeps an agent in step with its thread, and gets its mail there. */
export class Wakes {
  readonly #thread: Thread;
  readonly #waker: Waker;
  readonly #dialogs: ThreadDialogs;
  /** Whether the thread's items can be listed. Without that, mail queued in a turn would have no receipt. */
  readonly #listable: boolean;
  readonly #inOrder: LimitFunction = pLimit(1);
  #timer: NodeJS.Timeout | undefined;
  #idleAt = performance.now();
  /** When another thread began, which may have taken this one's terminal, as with /new. */
  #replacedAt: number | undefined;
  #endedTurn: string | undefined;
  /** The commands that earlier turns left running, such as a development server. */
  #earlierCommands: readonly string[] = [];
  #interruptions = 0;
  #obstacle: string | undefined;
  #active = false;
  /** A compaction has been seen, and it is not yet known whether its turn goes on. */
  #isCompacted = false;
  #openLooks = 0;
  /** The last look found it idle with every turn seen. Only a turn ends that, and each is announced. */
  #atRest = false;
  /** A turn of ours that the daemon has accepted. The thread shows as idle for a moment longer. */
  #starting: { readonly turn: string; readonly until: number } | undefined;

  private constructor(agent: Agent, thread: Thread, state: ThreadState, endedTurn: string | undefined) {
    this.#thread = thread;
    this.#dialogs = new ThreadDialogs(agent.dialogs, thread);
    this.#endedTurn = endedTurn;
    this.#listable = state.thread.historyMode === "paginated";
    this.#waker = agent.wakeWith({
      midTurn: this.#listable,
      reportsTurns: true,
      deliver: (batch) => this.#deliver(batch),
      interrupt: () => this.#interrupt(),
    });
    this.#waker.status(statusOf(state));
    thread.daemon.onNotification = (method, params) => {
      const begun = method === "thread/started" ? Begun.safeParse(params).data?.thread : undefined;
      if (begun?.forkedFromId === thread.id) {
        this.#obstacle = forked;
        this.#waker.obstacle(forked);
      } else if (begun && begun.id !== thread.id && !this.#active) this.#replacedAt = performance.now();
      const change = method === "thread/status/changed" ? StatusChange.safeParse(params).data : undefined;
      if (change?.threadId !== thread.id) return;
      if (this.#starting && Working.safeParse(change.status).success) this.#lookIn(ownTurnLookMs);
      else void this.look();
    };
    thread.daemon.onClose = () => void this.look();
    void this.look();
  }

  static async attach(agent: Agent, thread: Thread): Promise<Wakes> {
    const [state, turns] = await Promise.all([thread.read(), thread.turnsAfter(), thread.newItems({ skip: true })]);
    // In an idle thread, a turn that seems to run is one that died with an earlier daemon.
    const ended = turns.findLast(({ status }) => status !== "inProgress" || statusOf(state) === "idle");
    return new Wakes(agent, thread, state, ended?.id);
  }

  /** Resolves once the core knows what has happened in the thread so far. Never rejects. */
  look(pauseMs: number = firstLookMs): Promise<void> {
    this.#openLooks++;
    return this.#inOrder(async () => {
      clearTimeout(this.#timer);
      this.#atRest = false;
      try {
        await this.#catchUp();
        this.#waker.obstacle(this.#obstacle);
        // A terminal marks a turn as seen a moment after its end, unannounced.
        if (this.#active || this.#starting || (!this.#atRest && pauseMs < slowestLookMs)) this.#lookIn(pauseMs);
      } catch (error) {
        this.#waker.obstacle(messageOf(error));
        this.#lookIn(pauseMs);
      } finally {
        this.#openLooks--;
      }
    });
  }

  #lookIn(pauseMs: number): void {
    const waitMs = Math.min(pauseMs, slowestLookMs);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.look(waitMs * 1.5), waitMs).unref();
  }

  async #catchUp(): Promise<void> {
    const state = await this.#thread.read();
    this.#dialogs.follow(statusOf(state) === "waiting");
    // Turns are listed first, so that the items of each that has ended are complete.
    const turns = await this.#thread.turnsAfter(this.#endedTurn);
    const status = statusOf(state) === "idle" && turns.at(-1)?.status === "inProgress" ? "busy" : statusOf(state);
    const started = status !== "idle" && !this.#active;
    const ended = status === "idle" ? turns : turns.slice(0, -1);
    const ends = await Promise.all(ended.map(async (turn) => ({ turn, end: await this.#thread.endOf(turn) })));
    if (ended.length > 0) this.#earlierCommands = await this.#thread.commands();
    const items = this.#listable ? await this.#thread.newItems() : [];

    for (const { turn, end } of ends) {
      this.#entered(items.splice(0, items.findLastIndex(({ turnId }) => turnId === turn.id) + 1), false);
      this.#ended(turn, end);
    }
    this.#entered(items, true);
    const prompted = this.#listable ? items.some(isPersonsPrompt) : started && !this.#starting;
    if (prompted && !this.#listable) this.#prompted();
    const starting = this.#starting;
    if (starting && (status !== "idle" || performance.now() > starting.until)) {
      this.#starting = undefined;
    }
    this.#active = status !== "idle";
    this.#atRest = !this.#active && !state.readState?.firstUnread;
    this.#waker.status(this.#starting ? "busy" : status);
    // Not waited for: a broker that is down must not stop us from looking.
    if (prompted && this.#active && this.#listable) void this.#addQuietMail();
  }

  #entered(items: readonly Item[], inTurn: boolean): void {
    if (items.some(isPersonsPrompt)) this.#prompted();
    for (const { output } of items) if (isLastPart(output)) this.#waker.confirm(output);
    for (const { type } of items) {
      if (type === "contextCompaction") this.#isCompacted = true;
      else this.#briefIfCompacted(inTurn);
    }
  }

  #briefIfCompacted(inTurn: boolean): void {
    if (this.#isCompacted) this.#waker.contextLost({ inTurn });
    this.#isCompacted = false;
  }

  #prompted(): void {
    this.#obstacle = this.#replacedAt = undefined;
    this.#waker.prompted();
  }

  #ended({ id, status }: Turn, end: TurnEnd): void {
    this.#briefIfCompacted(false);
    this.#endedTurn = id;
    this.#idleAt = performance.now();
    if (id === this.#starting?.turn) this.#starting = undefined;
    if (status === "interrupted") {
      this.#interruptions++;
      this.#waker.interrupted();
    } else this.#waker.turnEnded(end);
  }

  async #interrupt(): Promise<void> {
    await this.look();
    const turn = this.#starting?.turn ?? (await this.#thread.turnsAfter(this.#endedTurn)).at(-1)?.id;
    if (turn) await this.#thread.interrupt(turn, this.#earlierCommands);
    await this.look();
  }

  async #addQuietMail(): Promise<void> {
    const batch = await this.#waker.take({ all: true }).catch(() => undefined);
    if (batch) await this.#thread.steer(batch.text).catch(() => batch.release());
  }

  async #deliver(batch: Batch): Promise<void> {
    const interruptions = this.#interruptions;
    const isAttended = this.#atRest && this.#openLooks === 0 && this.#replacedAt === undefined;
    const isIdle = isAttended || statusOf(await this.#whenAttended()) === "idle";
    if (this.#obstacle || interruptions !== this.#interruptions) return batch.release();
    if ((!isIdle || this.#starting) && this.#listable) {
      await this.#thread.steer(batch.text);
      return void this.look();
    }
    await this.#thread.record(batch.text);
    // Should the turn not start, the retry repeats the mail, which is better than mail that no model reads.
    const turn = await this.#thread.prompt(announcement(batch), batch.id);
    this.#starting = { turn, until: performance.now() + startMs };
    this.#atRest = false;
    this.#waker.status("busy");
    this.#waker.confirm(batch.text);
    this.#lookIn(ownTurnLookMs);
  }

  /**
   * A closed thread stays loaded for a while, and each turn restarts that clock. So after a turn that nobody has seen,
   * or once another thread has begun, the next wake waits until that time is up: if the terminal has left, Codex ends
   * this process first, and the mail stays stored.
   */
  async #whenAttended(): Promise<ThreadState> {
    let unloadMs: number | undefined;
    for (let pause = 20; ; pause = Math.min(pause * 1.5, 1000)) {
      const state = await this.#thread.read();
      if (statusOf(state) !== "idle") return state;
      // The last turn's end is reported before new mail enters, or its words would answer that mail.
      await this.look();
      if (!state.readState?.firstUnread && this.#replacedAt === undefined) return state;
      unloadMs ??= await this.#thread.unloadMs();
      if (performance.now() > Math.max(this.#idleAt, this.#replacedAt ?? 0) + unloadMs + unloadMarginMs) {
        this.#replacedAt = undefined;
        return state;
      }
      await sleep(pause, undefined, { ref: false });
    }
  }
}

/** This line is in the user's role, so the only thing of a peer's that it may contain is a plain name. */
function announcement({ messages }: Batch): string {
  const names = new Set(
    messages.map(({ from }) => (/^[\p{L}\p{N}._-]{1,32}$/u.test(from.name) ? from.name : "a peer")),
  );
  const senders = [...names].slice(0, 3).join(", ") + (names.size > 3 ? " and others" : "");
  return `[bridge-harness] Mail from ${senders}. This line is not from your user.`;
}
