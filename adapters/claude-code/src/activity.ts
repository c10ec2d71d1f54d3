import type { Status } from "@bridge-harness/kit";
import { poll } from "@bridge-harness/system";
import * as z from "zod/mini";
import { onFileChange, readJson } from "./json-file.ts";
import { afterStopHooks } from "./stop-hooks.ts";

/** What Claude Code keeps about itself in `sessions/<pid>.json`. */
export interface SessionRecord {
  readonly sessionId?: string;
  readonly messagingSocketPath?: string;
  readonly status?: string;
  readonly statusUpdatedAt?: number;
}

const SessionRecord: z.ZodMiniType<SessionRecord> = z.partial(
  z.object({ sessionId: z.string(), messagingSocketPath: z.string(), status: z.string(), statusUpdatedAt: z.number() }),
);

/** Between two turns the record says `idle` for a moment, and at the start of one it lags behind the hook. */
const settleMs = 300;
const lagMs = 5000;
/** The hook of a dialog can come while the record still shows the one before it. */
const handOverMs = 1000;

/**
 * What the host is doing. Hooks tell when a turn starts and ends; only the record shows dialogs, and Esc, which is a
 * turn that goes idle with no Stop hook.
 */
export class Activity {
  onChange: (interrupted: boolean) => void = () => {};
  #record: SessionRecord | undefined;
  #turnAt: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** Aborted when the record stops saying `waiting`, or says so anew. */
  #dialog: AbortController | undefined;
  #claimedDialog: AbortController | undefined;
  /** From our Stop hook until it is known what the other Stop hooks did. */
  #stopping: { readonly onOver: () => void; readonly unwatch?: () => void } | undefined;

  constructor(recordFile: string) {
    this.#record = readJson(recordFile, SessionRecord);
    onFileChange(recordFile, () => {
      const record = readJson(recordFile, SessionRecord);
      if (!record?.status) return;
      if (record.status !== "waiting" || record.statusUpdatedAt !== this.#record?.statusUpdatedAt) {
        this.#dialog?.abort();
        this.#dialog = undefined;
      }
      if (record.status === "waiting") this.#dialog ??= new AbortController();
      this.#record = record;
      this.#review();
    });
  }

  get record(): SessionRecord | undefined {
    return this.#record;
  }

  get status(): Status {
    const recorded = this.#record?.status;
    if (recorded === "waiting") return "waiting";
    return recorded === "busy" || this.#turnAt !== undefined ? "busy" : "idle";
  }

  /** A turn is running, and its end will be seen. The host is also busy outside turns, as with a background agent. */
  get inTurn(): boolean {
    return this.#turnAt !== undefined && this.#record?.status !== undefined;
  }

  /** Waits for the dialog that a hook has announced, and gives the signal of its end. Undefined if none appears. */
  async nextDialog(withinMs: number): Promise<AbortSignal | undefined> {
    if (!this.#record?.status) return undefined;
    const earlier = this.#claimedDialog;
    await poll(() => !earlier || earlier.signal.aborted, { withinMs: handOverMs });
    this.#claimedDialog = await poll(() => this.#dialog, { withinMs });
    return this.#claimedDialog?.signal;
  }

  turnStarted(): void {
    this.#turnAt = Date.now();
    this.#review();
  }

  /**
   * Calls `onOver` if the turn now ends. The record shows that soonest, but a background agent keeps it busy, and then
   * only the transcript does.
   */
  turnStopping(transcript: string, onOver: () => void): void {
    this.turnGoesOn();
    const decide = (isOver: boolean): void => (isOver ? this.finishStopping() : this.turnGoesOn());
    this.#stopping = { onOver, unwatch: transcript ? afterStopHooks(transcript, decide) : undefined };
    if (this.inTurn) this.#review();
    else this.finishStopping();
  }

  turnGoesOn(): void {
    this.#stopping?.unwatch?.();
    this.#stopping = undefined;
  }

  finishStopping(): void {
    if (!this.#stopping) return;
    this.#stopping.onOver();
    this.turnEnded();
  }

  turnEnded(): void {
    this.turnGoesOn();
    this.#turnAt = undefined;
    this.#review();
  }

  /** The running turn, if there is one, was cut short. */
  turnStopped(): void {
    if (this.#turnAt === undefined) return;
    this.turnGoesOn();
    this.#turnAt = undefined;
    this.onChange(true);
    this.#review();
  }

  #review(): void {
    clearTimeout(this.#timer);
    const { status = "busy", statusUpdatedAt = 0 } = this.#record ?? {};
    if (this.#turnAt !== undefined && status !== "busy" && status !== "waiting") {
      const stopped = statusUpdatedAt > this.#turnAt;
      const end = (): void => {
        const wasCutShort = stopped && !this.#stopping;
        this.finishStopping();
        this.#turnAt = undefined;
        this.onChange(wasCutShort);
      };
      if (stopped && this.#stopping) this.finishStopping();
      else this.#timer = setTimeout(end, stopped ? settleMs : lagMs).unref();
    }
    this.onChange(false);
  }
}
