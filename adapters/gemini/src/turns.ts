import { resolve } from "node:path";
import { type Agent, type Batch, reservationWarning, type Status, type Waker } from "@bridge-harness/kit";
import pLimit, { type LimitFunction } from "p-limit";
import { Doorbell } from "./doorbell.ts";
import { editTools, type HookAnswer, type HookEvent, subagentTool } from "./hook-events.ts";
import { type Attached, attached } from "./receipt.ts";
import { doorbell } from "./screen.ts";

const noHooks = "its hooks do not run (see hooksConfig in its settings), so it only gets mail when it reads";

const shortestPauseMs = 50;
const longestPauseMs = 1000;
/** The title can read idle for a moment within a turn, and still does just after a prompt is submitted. */
const titleLagMs = 500;

/** Follows Gemini CLI's turns by its hooks and its screen, and attaches mail to them. */
export class Turns {
  readonly #agent: Agent;
  readonly #waker: Waker;
  readonly #warnedOf = new Set<string>();
  readonly #doorbell = new Doorbell();
  #hooksRun: boolean;
  /** What Gemini CLI is doing according to its hooks, none of which fires on Esc. */
  #status: Status = "idle";
  /** The next prompt comes from our own hook, and not from the input line. */
  #continuing = false;
  #wasBlocked = false;
  #subagents = 0;
  #attached: Attached | undefined;
  /** When the title began to contradict the hooks. */
  #idleSince: number | undefined;
  #unreadWhileBusy = 0;
  readonly #inOrder: LimitFunction = pLimit(1);
  #timer: NodeJS.Timeout | undefined;

  constructor(agent: Agent, hooksRun: boolean) {
    this.#agent = agent;
    this.#hooksRun = hooksRun;
    this.#waker = agent.wakeWith({ ring: () => this.#ring(), receiptMs: 15_000 });
    this.#waker.obstacle("it is still starting");
    this.#watch(0);
    // Esc keeps back only the mail that came before it, so note how things stood when mail came.
    agent.onChange(() => {
      if (this.#status !== "idle" && agent.self.unread > this.#unreadWhileBusy) this.#watch(shortestPauseMs);
    });
  }

  get inSubagent(): boolean {
    return this.#subagents > 0;
  }

  hook(event: HookEvent, gone: AbortSignal): Promise<HookAnswer> {
    return this.#inOrder(async () => {
      this.#hooksRun = true;
      this.#idleSince = undefined;
      try {
        await this.#checkReceipt();
        return await this.#answer(event, gone);
      } finally {
        if (this.#status !== "idle") this.#waker.status(this.#status);
        this.#watch(this.#attached || this.#status === "idle" ? shortestPauseMs : longestPauseMs);
      }
    });
  }

  async #answer(event: HookEvent, gone: AbortSignal): Promise<HookAnswer> {
    switch (event.hook_event_name) {
      case "BeforeAgent":
        return this.#beforeAgent(event, gone);
      case "BeforeTool":
        if (event.tool_name === subagentTool) this.#subagents++;
        return editTools.includes(event.tool_name ?? "") ? this.#beforeEdit(event) : {};
      case "Notification":
        this.#status = "waiting";
        return {};
      case "AfterTool":
        this.#status = "busy";
        if (event.tool_name === subagentTool && this.inSubagent) this.#subagents--;
        return this.inSubagent ? {} : this.#attach(await this.#take(), event, gone);
      case "AfterAgent":
        return this.#afterAgent();
      default:
        return {};
    }
  }

  async #beforeAgent(event: HookEvent, gone: AbortSignal): Promise<HookAnswer> {
    const rung = event.prompt?.trim() === doorbell;
    this.#endTurn();
    if (rung && !this.#continuing) this.#doorbell.answered();
    else this.#doorbell.overtaken();
    this.#continuing = false;
    if (!rung) {
      // Busy first, or the mail that this prompt frees would ring the doorbell into it.
      this.#waker.status("busy");
      this.#waker.prompted();
    }
    const batch = await this.#take(!rung);
    if (rung && !batch) return { decision: "deny", reason: "No mail is waiting any more." };
    this.#status = "busy";
    return this.#attach(batch, event, gone);
  }

  /** A hook before a tool can tell the model something only by refusing. Reservations advise, so it refuses once. */
  async #beforeEdit({ cwd, tool_input }: HookEvent): Promise<HookAnswer> {
    if (typeof tool_input?.file_path !== "string") return {};
    const file = resolve(cwd, tool_input.file_path);
    const warning = this.#warnedOf.has(file) ? undefined : await reservationWarning(this.#agent, file);
    if (!warning) return {};
    this.#warnedOf.add(file);
    return { decision: "deny", reason: `${warning} This edit was not made. Repeating it will make it.` };
  }

  async #afterAgent(): Promise<HookAnswer> {
    // The model has answered, so it had the mail, whether or not a transcript is kept.
    this.#confirm();
    this.#endTurn();
    this.#doorbell.overtaken();
    // Refusing the answer sends the reason as a new prompt. That would be no place for a peer's text.
    const waiting = await this.#take();
    if (!waiting) return {};
    this.#status = "busy";
    this.#waker.status("busy");
    this.#continuing = true;
    waiting.release();
    return { decision: "deny", reason: doorbell };
  }

  /** A broker that is away must not hold up the person's turn. */
  async #take(all = false): Promise<Batch | undefined> {
    const { connection } = this.#agent;
    return connection.connected || !connection.problem ? this.#waker.take({ all }) : undefined;
  }

  async #attach(batch: Batch | undefined, event: HookEvent, gone: AbortSignal): Promise<HookAnswer> {
    if (!batch) return {};
    this.#attached = await attached(batch, event.transcript_path);
    if (gone.aborted) this.#putBack();
    const senders = new Set(batch.messages.map(({ from }) => from.name));
    return {
      systemMessage: `Mail from ${[...senders].join(", ")}`,
      hookSpecificOutput: { additionalContext: batch.text },
    };
  }

  async #checkReceipt(): Promise<void> {
    if (await this.#attached?.isRecorded()) this.#confirm();
  }

  #confirm(): void {
    if (this.#attached) this.#waker.confirm(this.#attached.batch.id);
    this.#attached = undefined;
  }

  #putBack(): void {
    this.#attached?.batch.release();
    this.#attached = undefined;
  }

  #endTurn(): void {
    this.#putBack();
    this.#warnedOf.clear();
    this.#status = "idle";
    this.#subagents = this.#unreadWhileBusy = 0;
  }

  async #ring(): Promise<void> {
    if (await this.#doorbell.ring()) return;
    await this.#inOrder(() => this.#review(shortestPauseMs));
    throw new Error("its input line was not free");
  }

  #watch(pauseMs: number): void {
    clearTimeout(this.#timer);
    const review = () => this.#review(Math.min(Math.max(pauseMs * 1.5, shortestPauseMs), longestPauseMs));
    this.#timer = setTimeout(() => void this.#inOrder(review).catch(console.error), pauseMs).unref();
  }

  /** Reports what the screen shows, and keeps looking only until Gemini CLI is idle with nothing in the way. */
  async #review(nextPauseMs: number): Promise<void> {
    const { unread } = this.#agent.self;
    const { status = this.#status, obstacle } = this.#hooksRun ? await this.#doorbell.look() : { obstacle: noHooks };
    await this.#checkReceipt();
    if (status !== "idle") {
      this.#idleSince = undefined;
      this.#unreadWhileBusy = unread;
    } else if (this.#status !== "idle") {
      this.#idleSince ??= Date.now();
      if (Date.now() - this.#idleSince < titleLagMs) return this.#watch(titleLagMs);
      const hadMail = this.#unreadWhileBusy > 0;
      this.#endTurn();
      if (hadMail) this.#waker.interrupted();
    }
    const justCleared = this.#wasBlocked && status === "idle" && !obstacle;
    this.#wasBlocked = obstacle !== undefined;
    if (justCleared) return this.#watch(titleLagMs);
    this.#waker.obstacle(obstacle);
    this.#waker.status(status);
    const screenMayChange = status !== "idle" || obstacle !== undefined;
    if (this.#attached || (screenMayChange && this.#doorbell.hasTerminal)) this.#watch(nextPauseMs);
  }
}
