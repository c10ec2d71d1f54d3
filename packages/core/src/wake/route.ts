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

/** What an adapter tells the core about its host. Only `take` can fail. */
export interface Waker {
  /** It starts as `idle`. */
  status(status: Status): void;
  /** Holds wakes, and shows the reason on the roster ("a prompt is half typed"), until called with `undefined`. */
  obstacle(reason: string | undefined): void;
  /** The host's receipt: some text that entered the conversation. True if it holds the id of a batch of ours. */
  confirm(text: string): boolean;
  /**
   * For a hook that attaches mail to a turn. Gives a batch if there is mail that would wake, or with `all` (for a
   * person's prompt) any mail; nothing while a batch is outstanding. Confirm it once the host has it.
   */
  take(options?: { readonly all?: boolean }): Promise<Batch | undefined>;
  /** A person sent a prompt: the hop count starts again, and held mail may follow. */
  prompted(): void;
  /** The person pressed Esc. The host is idle, and mail that is already here wakes it no more. */
  interrupted(): void;
  /** Detaches the route. An outstanding batch is unread again. */
  stop(): void;
}
