import type { Status } from "../identity/presence.ts";
import type { Batch } from "../mail/batch.ts";

/** How a host is woken: all that an adapter has to supply. A route that throws is tried again, with backoff. */
export type WakeRoute = {
  /** The host takes mail while it is busy, and keeps it for its next model request. Otherwise it is woken when idle. */
  readonly midTurn?: boolean;
  /** How long an idle host may take to confirm a batch or answer a ring before it counts as dropped. Default 5,000. */
  readonly receiptMs?: number;
  /** For a host whose final answer is sent as the reply. A batch then ends at the first message that wakes, uncut. */
  readonly answersInTurn?: boolean;
  /** The adapter calls {@link Waker.turnEnded} for every turn. A request then ends with the turn that served it. */
  readonly reportsTurns?: boolean;
  /** Stops the running turn and its command, as Esc would. The core then waits for the status to be `idle`. */
  interrupt?(): void | Promise<void>;
  /**
   * In place of `interrupt`, when a budget is spent. From `true` until `false`, the running turn may end but must not
   * go on to more work. If it is stopped, its batch is released, and is delivered again once the budget is raised.
   */
  suspend?(isSuspended: boolean): void;
} & (
  | {
      /** Hands `batch.text` to the host. Returning is no receipt: that is {@link Waker.confirm} or `batch.confirm`. */
      deliver(batch: Batch): void | Promise<void>;
    }
  | {
      /** Starts a turn with none of the peer's text. The adapter then fetches the mail with {@link Waker.take}. */
      ring(): void | Promise<void>;
    }
);

/** What a host knows of a usage limit. */
export interface UsageLimit {
  /** When it ends, as `Date.now()` gives it. */
  readonly until?: number;
  /** The host goes on by itself then, and needs no wake. */
  readonly hostGoesOn?: boolean;
}

/** How a turn ended. */
export interface TurnEnd {
  /** The model's last message, if the host gives it. */
  readonly words?: string;
  /** Why the turn failed, in the provider's or the host's words, once the host has stopped retrying. */
  readonly failure?: string;
  /** Set if the host knows that failure for a usage limit. Otherwise its words decide whether it is one. */
  readonly limit?: UsageLimit;
  /** Why `words` are no whole answer, though the host works. The requests in hand fail with it. */
  readonly shortfall?: string;
}

/** What an adapter tells the core about its host. Only `take` can fail. */
export interface Waker {
  /** It starts as `idle`. */
  status(status: Status): void;
  /** Stops wakes, and shows the reason on the roster ("a prompt is half typed"), until called with `undefined`. */
  obstacle(reason: string | undefined): void;
  /** The host's receipt: some text that entered the conversation. True if it holds the id of a batch of ours. */
  confirm(text: string): boolean;
  /**
   * In place of `confirm`, for a host that drops a prompt whose request fails: this text went into the running turn.
   * Its mail is confirmed by a later `confirm`, or when the turn ends well. Otherwise it stays unread for the next turn.
   */
  shown(text: string): boolean;
  /**
   * A turn is over, other than by Esc. Call it after the receipts of that turn's mail, and before the status `idle`.
   * With `answersInTurn`, true means that the failure is waited out, and the same mail is then handed over again.
   */
  turnEnded(end: TurnEnd): boolean;
  /**
   * The conversation was compacted or cleared, so the agent is sent its briefing and its open task again. With `inTurn`
   * they go into the turn that is running. Otherwise they wait for the next one.
   */
  contextLost(options?: { readonly inTurn?: boolean }): void;
  /**
   * For a limit that `turnEnded` cannot give: one that the host waits out inside its turn, or whose end is known only
   * after the turn's. Call it with nothing when the model answers again in that turn.
   */
  limited(limit?: UsageLimit & { readonly cause: string }): void;
  /**
   * For a hook that attaches mail to a turn. Gives a batch if there is mail that would wake, or with `all` (for a
   * person's prompt) any mail; nothing while a batch is outstanding. Confirm it once the host has it.
   */
  take(options?: { readonly all?: boolean }): Promise<Batch | undefined>;
  /** A person sent a prompt: the hop count starts again, and held mail may follow. */
  prompted(): void;
  /**
   * The person pressed Esc. The host is idle, the requests in hand fail, and unread mail wakes it no more.
   * Where Esc is noticed late, `newer` is how many messages may have come since. They still wake it.
   */
  interrupted(options?: { readonly newer?: number }): void;
  /** Detaches the route. An outstanding batch is unread again. */
  stop(): void;
}
