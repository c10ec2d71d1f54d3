import { resolve } from "node:path";
import { type Agent, type Batch, reservationWarning, type Status, type Waker } from "@bridge-harness/kit";
import { isWindows } from "@bridge-harness/system";
import pLimit, { type LimitFunction } from "p-limit";
import { KeyDialogs } from "./dialog.ts";
import type { Doorbell } from "./doorbell.ts";
import { editTools, type HookAnswer, type HookEvent, subagentTool } from "./hook-events.ts";
import type { Refusal } from "./limit-dialog.ts";
import { doorbell, type Reading } from "./screen.ts";
import { Suspects } from "./suspects.ts";
import { Turn } from "./turn.ts";
import { Transcript } from "./turn-transcript.ts";

const noHooks = isWindows
  ? "on Windows it has no hooks, so it only gets mail when it reads"
  : "its hooks do not run (see hooksConfig in its settings), so it only gets mail when it reads";
const unknownFailure = "the model gave no answer, and only Gemini CLI's screen says why";

const shortestPauseMs = 50;
const longestPauseMs = 1000;
/** The title can read idle for a moment within a turn, and still does just after a prompt is submitted. */
const titleLagMs = 500;
/** Ending a turn that still runs would fail its requests, so a title that nothing bears out must last this long. */
const titleAloneMs = 3000;
/** A command that the model runs next must find the mail's hop count in place. */
const receiptPauseMs = 100;

/** Follows Gemini CLI's turns by its hooks, its transcript and its screen, and attaches mail to them. */
export class Turns {
  readonly #agent: Agent;
  readonly #waker: Waker;
  readonly #doorbell: Doorbell;
  readonly #dialogs: KeyDialogs;
  readonly #suspects: Suspects;
  #hooksRun: boolean;
  #turn: Turn | undefined;
  /** What Gemini CLI is doing according to its hooks, none of which fires on Esc. */
  #status: Status = "idle";
  /** The next prompt comes from our own hook, and not from the input line. */
  #continuing = false;
  /** Mail went down with a prompt of the person's. Until one works, it follows their prompts as a turn of its own. */
  #promptGoesAlone = false;
  /** This turn shows whether mail that has failed before is itself the cause. */
  #onTrial = false;
  #wasBlocked = false;
  /** When the title began to contradict the hooks. */
  #idleSince: number | undefined;
  #arrivals = 0;
  #arrivalsWhileBusy = 0;
  readonly #inOrder: LimitFunction = pLimit(1);
  #timer: NodeJS.Timeout | undefined;
  #receiptTimer: NodeJS.Timeout | undefined;

  constructor(agent: Agent, doorbell: Doorbell, hooksRun: boolean) {
    this.#agent = agent;
    this.#doorbell = doorbell;
    this.#hooksRun = hooksRun;
    this.#dialogs = new KeyDialogs(agent.dialogs, doorbell, {
      betweenHooks: (work) => this.#inOrder(work),
      review: () => this.#watch(0),
      isTurnOver: () => this.#turn === undefined,
    });
    this.#suspects = new Suspects(agent);
    this.#waker = agent.wakeWith({
      ring: () => this.#ring(),
      interrupt: () => this.#interrupt(),
      reportsTurns: hooksRun,
      receiptMs: 15_000,
    });
    this.#waker.obstacle("it is still starting");
    this.#watch(0);
    // Esc keeps back only the mail that came before it, so note how things stood when mail came.
    let unread = 0;
    agent.onChange(() => {
      const arrived = Math.max(agent.self.unread - unread, 0);
      unread = agent.self.unread;
      this.#arrivals += arrived;
      if (this.#turn && arrived > 0) this.#watch(shortestPauseMs);
    });
  }

  get inSubagent(): boolean {
    return (this.#turn?.subagents ?? 0) > 0;
  }

  /** Aborted when the present turn is over. */
  get turnOver(): AbortSignal | undefined {
    return this.#turn?.over;
  }

  /** Afterwards, the mail that the model has answered is confirmed. */
  catchUp(): Promise<void> {
    return this.#inOrder(() => this.#turn?.catchUp());
  }

  /** Takes the mail in a result of `read` or `ask`. */
  handOver(batch: Batch): void {
    // A subagent's conversation is not in the transcript.
    if (!this.#turn || this.inSubagent) batch.confirm().catch(console.error);
    else this.#turn.add(batch);
    this.#awaitReceipt();
  }

  hook(event: HookEvent, gone: AbortSignal): Promise<HookAnswer> {
    return this.#inOrder(async () => {
      this.#hooksRun = true;
      this.#idleSince = undefined;
      try {
        await this.#turn?.catchUp();
        this.#dialogs.hook(event, this.#turn?.subagents ?? 0);
        const inTurn = event.hook_event_name !== "AfterAgent";
        if (this.#turn?.transcript.takeCompression()) this.#waker.contextLost({ inTurn });
        return await this.#answer(event, gone);
      } finally {
        if (this.#status !== "idle") this.#waker.status(this.#status);
        this.#watch(this.#status === "busy" ? longestPauseMs : shortestPauseMs);
      }
    });
  }

  async #answer(event: HookEvent, gone: AbortSignal): Promise<HookAnswer> {
    switch (event.hook_event_name) {
      case "BeforeAgent":
        return this.#beforeAgent(event, gone);
      case "BeforeTool":
        return this.#beforeTool(await this.#turnOf(event), event);
      case "Notification":
        await this.#turnOf(event);
        this.#status = "waiting";
        return {};
      case "AfterTool":
        return this.#afterTool(await this.#turnOf(event), event, gone);
      case "AfterAgent":
        return this.#turn ? this.#afterAgent(this.#turn, event) : {};
      case "PreCompress":
      case "SessionStart":
        if (event.source !== "startup" && event.source !== "resume") this.#waker.contextLost();
        return {};
      default:
        return {};
    }
  }

  /** This server can start in mid-turn. Whose turn that is cannot be known, so it counts as the person's. */
  async #turnOf(event: HookEvent): Promise<Turn> {
    return this.#turn ?? this.#begin(event, true);
  }

  async #begin(event: HookEvent, prompted: boolean): Promise<Turn> {
    this.#status = "busy";
    this.#arrivalsWhileBusy = this.#arrivals;
    // Busy first, or the mail that a prompt frees would ring the doorbell into it.
    this.#waker.status("busy");
    if (prompted) this.#waker.prompted();
    this.#turn = new Turn(await Transcript.fromNow(event.transcript_path), event.prompt ?? "", prompted);
    return this.#turn;
  }

  async #beforeAgent(event: HookEvent, gone: AbortSignal): Promise<HookAnswer> {
    const rung = event.prompt?.trim() === doorbell;
    if (this.#turn) this.#stopped(this.#turn);
    if (rung && !this.#continuing) this.#doorbell.answered();
    else this.#doorbell.overtaken();
    this.#onTrial &&= this.#continuing;
    this.#continuing = false;
    if (!rung) {
      const turn = await this.#begin(event, true);
      return this.#promptGoesAlone ? {} : this.#attach(turn, await this.#take(true), gone);
    }
    const batch = await this.#take();
    if (batch) return this.#attach(await this.#begin(event, false), batch, gone);
    this.#status = "idle";
    return { decision: "deny", reason: "No mail is waiting any more." };
  }

  /** A hook before a tool can tell the model something only by refusing. Reservations advise, so it refuses once. */
  async #beforeTool(turn: Turn, { cwd, tool_name = "", tool_input }: HookEvent): Promise<HookAnswer> {
    if (tool_name === subagentTool) turn.subagents++;
    if (!editTools.includes(tool_name) || typeof tool_input?.file_path !== "string") return {};
    const file = resolve(cwd, tool_input.file_path);
    const warning = turn.warnedOf.has(file) ? undefined : await reservationWarning(this.#agent, file);
    if (!warning) return {};
    turn.warnedOf.add(file);
    return { decision: "deny", reason: `${warning} This edit was not made. Repeating it will make it.` };
  }

  async #afterTool(turn: Turn, event: HookEvent, gone: AbortSignal): Promise<HookAnswer> {
    this.#status = "busy";
    turn.refusal = undefined;
    if (event.tool_name === subagentTool && this.inSubagent) turn.subagents--;
    if (this.inSubagent || (turn.prompted && this.#promptGoesAlone)) return {};
    return this.#attach(turn, await this.#take(), gone);
  }

  async #afterAgent(turn: Turn, event: HookEvent): Promise<HookAnswer> {
    this.#doorbell.overtaken();
    const words = turn.closingWords(event.prompt_response);
    if (words === undefined) {
      await this.#fail(turn, (await turn.failure()) ?? unknownFailure);
      return {};
    }
    this.#end(turn, true);
    this.#waker.turnEnded({ words });
    this.#onTrial = turn.prompted && (this.#suspects.retryOne() || this.#promptGoesAlone);
    this.#promptGoesAlone = false;
    // Refusing the answer sends the reason as a new prompt. That would be no place for a peer's text.
    const waiting = await this.#take();
    if (!waiting) return {};
    this.#status = "busy";
    this.#waker.status("busy");
    this.#continuing = true;
    waiting.release();
    return { decision: "deny", reason: doorbell };
  }

  #end(turn: Turn, worked: boolean): Batch[] {
    this.#turn = undefined;
    this.#status = "idle";
    return turn.end(worked);
  }

  async #fail(turn: Turn, failure: string): Promise<void> {
    const dropped = this.#end(turn, false);
    this.#waker.turnEnded(turn.refusal ?? { failure });
    for (const batch of dropped) {
      batch.release();
      if (turn.prompted) this.#promptGoesAlone = true;
      else if (this.#onTrial && !turn.refusal) await this.#suspects.setAside(batch);
    }
  }

  /** The turn is over and `AfterAgent` never came, as after Esc. */
  #stopped(turn: Turn): void {
    const dropped = this.#end(turn, false);
    this.#waker.interrupted({ newer: this.#arrivals - this.#arrivalsWhileBusy });
    for (const batch of dropped) batch.release();
  }

  /** A broker that is away must not hold up the person's turn. */
  async #take(all = false): Promise<Batch | undefined> {
    const { connection } = this.#agent;
    return connection.connected || !connection.problem ? this.#waker.take({ all }) : undefined;
  }

  #attach(turn: Turn, batch: Batch | undefined, gone: AbortSignal): HookAnswer {
    if (gone.aborted) batch?.release();
    if (!batch || gone.aborted) return {};
    turn.add(batch);
    this.#waker.shown(batch.id);
    this.#awaitReceipt();
    const senders = new Set(batch.messages.map(({ from }) => from.name));
    return {
      systemMessage: `Mail from ${[...senders].join(", ")}`,
      hookSpecificOutput: { additionalContext: batch.text },
    };
  }

  #awaitReceipt(): void {
    clearTimeout(this.#receiptTimer);
    if (!this.#turn?.hasUnconfirmed) return;
    const check = () => this.catchUp().then(() => this.#awaitReceipt(), console.error);
    this.#receiptTimer = setTimeout(check, receiptPauseMs).unref();
  }

  async #interrupt(): Promise<void> {
    await this.#doorbell.stopTurn();
    this.#watch(0);
  }

  async #ring(): Promise<void> {
    if (await this.#doorbell.ring()) return;
    await this.#inOrder(() => this.#review(shortestPauseMs));
    throw new Error("its input line was not free");
  }

  /** The dialog would wait for ever. In a person's own turn it is theirs to answer. */
  async #gaveUp(turn: Turn, refusal: Refusal): Promise<boolean> {
    turn.refusal = refusal;
    if (!turn.prompted) await this.#doorbell.answerDialog(`${refusal.stopKey}. Stop`, refusal.stopKey);
    return !turn.prompted;
  }

  #watch(pauseMs: number): void {
    clearTimeout(this.#timer);
    const review = () => this.#review(Math.min(Math.max(pauseMs * 1.5, shortestPauseMs), longestPauseMs));
    this.#timer = setTimeout(() => void this.#inOrder(review).catch(console.error), pauseMs).unref();
  }

  /** Reports what the screen shows, and keeps looking only until Gemini CLI is idle with nothing in the way. */
  async #review(nextPauseMs: number): Promise<void> {
    const arrivals = this.#arrivals;
    const reading: Reading = this.#hooksRun ? await this.#doorbell.look() : { obstacle: noHooks };
    const { status = this.#status, obstacle, failure } = reading;
    this.#dialogs.saw(status);
    if (reading.refusal && this.#turn && (await this.#gaveUp(this.#turn, reading.refusal))) return this.#watch(0);
    if (status !== "idle") {
      this.#idleSince = undefined;
      this.#arrivalsWhileBusy = arrivals;
    } else if (this.#status !== "idle") {
      await this.#turn?.catchUp();
      this.#idleSince ??= Date.now();
      const lagMs = this.#turn?.transcript.showsStop ? titleLagMs : titleAloneMs;
      if (Date.now() - this.#idleSince < lagMs) return this.#watch(titleLagMs);
      const cause = failure ?? this.#turn?.refusal?.failure;
      if (this.#turn && cause) await this.#fail(this.#turn, cause);
      if (this.#turn) this.#stopped(this.#turn);
      this.#status = "idle";
      this.#continuing = false;
    }
    const justCleared = this.#wasBlocked && status === "idle" && !obstacle;
    this.#wasBlocked = obstacle !== undefined;
    if (justCleared) return this.#watch(titleLagMs);
    this.#waker.obstacle(obstacle);
    this.#waker.status(status);
    const screenMayChange = status !== "idle" || obstacle !== undefined;
    if (screenMayChange && this.#doorbell.hasTerminal) this.#watch(nextPauseMs);
  }
}
