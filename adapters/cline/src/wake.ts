import { type Agent, type Batch, promptly, type Status, takePromptly, type Waker } from "@bridge-harness/kit";
import type { RunEnd, Steer, Step, ToolStep } from "./host.ts";

export interface Door {
  /** Starts a turn, or one after the running turn, with this as the person's prompt. */
  queue(prompt: string): Promise<void>;
  readonly interrupt?: () => Promise<void>;
}

/** The first turn sets up the session's tools before any hook runs. */
const receiptMs = 30_000;
/** Nothing says that an approval is open, but an approved tool starts sooner than this. */
const approvalMs = 1000;
const doorbell = "[bridge-harness] Mail from";
const keepAlive = "[bridge-harness] Still listening. Ignore this line.";
const unprompted = "Cline needs a first prompt from its person, since it shows no turn on its home screen";

/**
 * Gets mail into one session, and tells the core what Cline and its person are doing. Cline reads the files that a
 * prompt mentions, so the prompt only names the senders, and a hook adds the mail.
 */
export class Waking {
  readonly #door: Door;
  /** The tool calls that wait on the person, and those that may. */
  readonly #asking = new Set<string>();
  readonly #unstarted = new Map<string, NodeJS.Timeout>();
  readonly #quiet: NodeJS.Timeout;
  #waker: Waker | undefined;
  #prompted: boolean;
  #turn: "running" | "void" | undefined;
  /** Waits for its doorbell's turn. */
  #rung: Batch | undefined;

  /** Cline stops a plugin that it has not called for `idleLimitMs`. */
  constructor(prompted: boolean, door: Door, idleLimitMs: number) {
    this.#prompted = prompted;
    this.#door = door;
    this.#quiet = setInterval(() => this.#keepAlive(), Math.max(idleLimitMs / 2, idleLimitMs - 60_000)).unref();
  }

  attach(agent: Agent | undefined): void {
    this.#waker?.stop();
    this.#rung = undefined;
    this.#waker = agent?.wakeWith({
      receiptMs,
      reportsTurns: true,
      interrupt: this.#door.interrupt,
      deliver: (batch) => {
        this.#rung = batch;
        const senders = new Set(batch.messages.map(({ from }) => from.name.replace(/[^\p{L}\p{N}_.-]/gu, "_")));
        return this.#door.queue(`${doorbell} ${[...senders].slice(0, 5).join(", ")}.`);
      },
    });
    this.#report();
  }

  contextLost(): void {
    this.#waker?.contextLost({ inTurn: this.#turn === "running" });
  }

  beforeRun({ snapshot }: Step): Steer {
    const prompt = JSON.stringify(snapshot.messages?.at(-1)?.content) ?? "";
    const isMail = prompt.includes(`>${doorbell} `);
    const batch = isMail ? this.#rung : undefined;
    const isVoid = isMail ? !batch : prompt.includes(`>${keepAlive}<`);
    this.#turn = isVoid ? "void" : "running";
    this.#prompted = true;
    this.#report();
    if (isVoid) return { stop: true };
    if (batch) this.#rung = undefined;
    else this.#waker?.prompted();
    return batch && this.#handOver(batch);
  }

  afterRun({ result: { status, outputText, error } }: RunEnd): void {
    if (this.#turn === "running" && status === "aborted") {
      this.#rung = undefined;
      this.#waker?.interrupted();
    } else if (this.#turn === "running") {
      this.#waker?.turnEnded(status === "failed" ? { failure: error?.message ?? "" } : { words: outputText });
    }
    this.#turn = undefined;
    this.#quiet.refresh();
    for (const call of [...this.#unstarted.keys(), ...this.#asking]) this.#settle(call);
    this.#report();
  }

  beforeTool({ toolCall: { toolCallId } }: ToolStep): void {
    const ask = (): void => {
      this.#asking.add(toolCallId);
      this.#report();
    };
    this.#unstarted.set(toolCallId, setTimeout(ask, approvalMs).unref());
  }

  toolStarted({ toolCallId, toolName }: ToolStep["toolCall"]): void {
    this.#settle(toolCallId);
    if (toolName === "ask_question") this.#asking.add(toolCallId);
    this.#report();
  }

  toolFinished({ toolCallId }: ToolStep["toolCall"]): void {
    this.#settle(toolCallId);
    this.#report();
  }

  /** A model request follows every tool. */
  async mailAfterTool(): Promise<string | undefined> {
    const batch = this.#waker && (await takePromptly(this.#waker));
    return batch && this.#handOver(batch).appendContext;
  }

  /** Only a turn makes Cline call a plugin. This one is stopped before it reaches the model. */
  #keepAlive(): void {
    if (this.#waker && this.#prompted && !this.#turn) void promptly(this.#door.queue(keepAlive));
  }

  #handOver({ text }: Batch): { appendContext: string } {
    this.#waker?.confirm(text);
    return { appendContext: text };
  }

  #settle(call: string): void {
    clearTimeout(this.#unstarted.get(call));
    this.#unstarted.delete(call);
    this.#asking.delete(call);
  }

  #report(): void {
    const status: Status = this.#asking.size > 0 ? "waiting" : this.#turn ? "busy" : "idle";
    this.#waker?.status(status);
    this.#waker?.obstacle(this.#prompted ? undefined : unprompted);
  }
}
