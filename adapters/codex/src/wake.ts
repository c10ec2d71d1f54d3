import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, type Batch, messageOf, type Waker } from "@bridge-harness/kit";
import pLimit, { type LimitFunction } from "p-limit";
import * as z from "zod/mini";
import { isLastPart } from "./parts.ts";
import { isPersonsPrompt, statusOf, type Thread, type ThreadState } from "./thread.ts";

const StatusChange = z.object({ threadId: z.string(), status: z.optional(z.unknown()) });
const Working = z.object({ type: z.literal("active"), activeFlags: z.tuple([]) });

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
  /** Whether the thread's items can be listed. Without that, mail queued in a turn would have no receipt. */
  readonly #listable: boolean;
  readonly #inOrder: LimitFunction = pLimit(1);
  #timer: NodeJS.Timeout | undefined;
  #idleAt = performance.now();
  #endedTurn: string | undefined;
  #active = false;
  #openLooks = 0;
  /** The last look found it idle with every turn seen. Only a turn ends that, and each is announced. */
  #atRest = false;
  /** A turn of ours that the daemon has accepted. The thread shows as idle for a moment longer. */
  #starting: { readonly turn: string; readonly until: number } | undefined;

  private constructor(agent: Agent, thread: Thread, state: ThreadState, endedTurn: string | undefined) {
    this.#thread = thread;
    this.#endedTurn = endedTurn;
    this.#listable = state.thread.historyMode === "paginated";
    this.#waker = agent.wakeWith({ midTurn: this.#listable, deliver: (batch) => this.#deliver(batch) });
    this.#waker.status(statusOf(state));
    thread.daemon.onNotification = (method, params) => {
      const change = method === "thread/status/changed" ? StatusChange.safeParse(params).data : undefined;
      if (change?.threadId !== thread.id) return;
      if (this.#starting && Working.safeParse(change.status).success) this.#lookIn(ownTurnLookMs);
      else void this.look();
    };
    thread.daemon.onClose = () => void this.look();
    void this.look();
  }

  static async attach(agent: Agent, thread: Thread): Promise<Wakes> {
    const [state, turn] = await Promise.all([thread.read(), thread.lastTurn(), thread.newItems({ skip: true })]);
    return new Wakes(agent, thread, state, turn?.status === "inProgress" ? undefined : turn?.id);
  }

  /** Resolves once the core knows what has happened in the thread so far. Never rejects. */
  look(pauseMs: number = firstLookMs): Promise<void> {
    this.#openLooks++;
    return this.#inOrder(async () => {
      clearTimeout(this.#timer);
      this.#atRest = false;
      try {
        await this.#catchUp();
        this.#waker.obstacle(undefined);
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
    const status = statusOf(state);
    const started = status !== "idle" && !this.#active;
    const items = this.#listable ? await this.#thread.newItems() : [];
    const prompted = this.#listable ? items.some(isPersonsPrompt) : started && !this.#starting;
    const turn = status === "idle" ? await this.#thread.lastTurn() : undefined;

    if (prompted) this.#waker.prompted();
    for (const { output } of items) if (isLastPart(output)) this.#waker.confirm(output);
    if (turn && turn.status !== "inProgress" && turn.id !== this.#endedTurn) {
      this.#endedTurn = turn.id;
      this.#idleAt = performance.now();
      if (turn.status === "interrupted") this.#waker.interrupted();
    }
    const starting = this.#starting;
    if (starting && (status !== "idle" || starting.turn === this.#endedTurn || performance.now() > starting.until)) {
      this.#starting = undefined;
    }
    this.#active = status !== "idle";
    this.#atRest = !this.#active && !state.readState?.firstUnread;
    this.#waker.status(this.#starting ? "busy" : status);
    // Not waited for: a broker that is down must not stop us from looking.
    if (prompted && this.#active && this.#listable) void this.#addQuietMail();
  }

  async #addQuietMail(): Promise<void> {
    const batch = await this.#waker.take({ all: true }).catch(() => undefined);
    if (batch) await this.#thread.steer(batch.text).catch(() => batch.release());
  }

  async #deliver(batch: Batch): Promise<void> {
    const isIdle = (this.#atRest && this.#openLooks === 0) || statusOf(await this.#whenAttended()) === "idle";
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
   * the next wake waits until that time is up: if the terminal is gone, Codex ends this process first, and the mail stays stored.
   */
  async #whenAttended(): Promise<ThreadState> {
    let unloadMs: number | undefined;
    for (let pause = 20; ; pause = Math.min(pause * 1.5, 1000)) {
      const state = await this.#thread.read();
      if (statusOf(state) !== "idle" || !state.readState?.firstUnread) return state;
      await this.look();
      unloadMs ??= await this.#thread.unloadMs();
      if (performance.now() > this.#idleAt + unloadMs + unloadMarginMs) return state;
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
