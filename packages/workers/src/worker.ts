import { setTimeout as sleep } from "node:timers/promises";
import { withoutSecrets } from "@bridge-harness/core/guards";
import { type Agent, type Batch, messageOf, type TurnEnd, type Waker } from "@bridge-harness/core/internal";
import type { Environment, Usage } from "@bridge-harness/headless";
import { Recorder } from "@bridge-harness/kit/transcript";
import { ShellServer } from "@bridge-harness/shell";
import { bridgeHome, hasCode } from "@bridge-harness/system";
import { Asking } from "./asking.ts";
import { withAttachments } from "./attached.ts";
import { unlessCalledOff } from "./called-off.ts";
import type { Conversations } from "./conversations.ts";
import type { WorkerDefinition } from "./definitions.ts";
import { errandFor } from "./errand.ts";
import { Halt } from "./halt.ts";
import type { Log } from "./log.ts";
import { Replies, type Served } from "./replies.ts";
import { cutShort } from "./turn.ts";
import { workerTools } from "./worker-tools.ts";

export interface WorkerParts {
  readonly definition: WorkerDefinition;
  readonly agent: Agent;
  /** Tried for each message until it succeeds, so that a host installed or a file repaired later is noticed. */
  open(): Promise<Conversations>;
  readonly env: Environment;
  readonly log: Log;
  onUsage(): void;
}

/** The waits between the attempts at one message. */
const backoffMs = [2000, 8000];
/** Another attempt would end the same way, or break its level again. */
const lastingCauses = ["USAGE_LIMIT", "CANNOT_RESUME", "NOT_ALLOWED"];
const keepsMail = "a worker is handed its mail one message at a time. End this turn to get the next.";

/** A failed turn is not saved, so the model knows nothing of what it did in one. */
function begunBefore(tools: ReadonlySet<string>): string {
  return (
    `[bridge-harness] You began on this before, and that turn failed after it had called ${[...tools].join(", ")}. ` +
    "What those calls did was not undone. Find out what is already done, and do none of it twice."
  );
}

/** An agent whose every message is one turn of a conversation, and whose final answer is the reply. */
export class Worker {
  readonly definition: WorkerDefinition;
  readonly #parts: WorkerParts;
  readonly #waker: Waker;
  readonly #replies: Replies;
  readonly #shells: ShellServer;
  readonly #recorder: Recorder;
  readonly #stopped = new AbortController();
  #interrupted = new AbortController();
  #halt = new Halt();
  /** The tools that the attempts at the latest message have called. */
  #begun = { message: "", used: new Set<string>() };
  #conversations: Conversations | undefined;
  #handling: Promise<unknown> = Promise.resolve();

  constructor(parts: WorkerParts, conversations: Conversations | undefined) {
    this.definition = parts.definition;
    this.#parts = parts;
    this.#conversations = conversations;
    this.#replies = new Replies(parts.agent, parts.log, this.#stopped.signal);
    this.#shells = new ShellServer(parts.agent, [parts.definition.key], { env: parts.env, shared: true, keepsMail });
    this.#recorder = new Recorder(parts.agent, {
      ...parts.env,
      ...parts.definition.env,
      BRIDGE_HOME: bridgeHome(parts.env),
    });
    this.#waker = parts.agent.wakeWith({
      answersInTurn: true,
      reportsTurns: true,
      interrupt: () => this.#interrupted.abort(),
      suspend: (isSuspended) => this.#halt.want(isSuspended),
      deliver: (batch) => {
        const handled = this.#handle(batch);
        this.#handling = Promise.allSettled([handled]);
        return handled;
      },
    });
  }

  get id(): string {
    return this.#parts.agent.self.id;
  }

  get usage(): Usage {
    return this.#conversations?.usage ?? { inputTokens: 0, outputTokens: 0 };
  }

  /** A turn in progress is ended, and its message stays in the mailbox. The requests in hand fail. */
  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#handling;
    await this.#recorder.close();
    await Promise.all([this.#parts.agent.close(), this.#shells.close()]);
  }

  async #handle(batch: Batch): Promise<void> {
    const message = batch.messages.at(-1);
    if (!message) return;
    const served = this.#replies.begin(message);
    this.#interrupted = new AbortController();
    this.#halt = new Halt();
    this.#waker.status("busy");
    try {
      const end = await this.#attempts(batch, served);
      if (!end && this.#halt.signal.aborted) return batch.release();
      // After a usage limit or a passing fault, the message is served again.
      if (end?.failure !== undefined && this.#waker.turnEnded(end)) return;
      if (end?.words !== undefined) await this.#replies.answer(served, end.words);
      else await this.#replies.return(served, `The worker ${end?.failure ?? "was interrupted by its person."}`);
      // Also after any other failure: left unread, the message would spoil every later turn.
      await batch.confirm();
      if (end && end.failure === undefined) this.#waker.turnEnded(end);
    } finally {
      this.#waker.status("idle");
    }
  }

  /** Undefined if it was interrupted. Rejects if the worker was stopped. */
  async #attempts(batch: Batch, served: Served): Promise<TurnEnd | undefined> {
    const { log } = this.#parts;
    const { message } = served;
    const signal = AbortSignal.any([this.#stopped.signal, this.#interrupted.signal, this.#halt.signal]);
    if (this.#begun.message !== message.id) this.#begun = { message: message.id, used: new Set() };
    const { used } = this.#begun;
    for (let attempt = 0; !signal.aborted; attempt++) {
      log(`turn for message ${message.id} from ${message.from.name}`);
      try {
        return await unlessCalledOff(this.#parts, batch, (calledOff) =>
          this.#turn(batch, served, used, AbortSignal.any([signal, calledOff])),
        );
      } catch (error) {
        if (signal.aborted) break;
        log(`failed: ${messageOf(error)}`);
        if (lastingCauses.some((code) => hasCode(error, code))) return { failure: `gave up: ${messageOf(error)}` };
        const waitMs = backoffMs[attempt];
        if (waitMs === undefined) return { failure: `gave up after ${attempt + 1} attempts: ${messageOf(error)}` };
        await Promise.allSettled([sleep(waitMs, undefined, { signal })]);
      }
    }
    this.#stopped.signal.throwIfAborted();
    log(this.#halt.signal.aborted ? "stopped by its budget" : "interrupted");
    return undefined;
  }

  /** One attempt. `used` gathers the tools that the attempts at this message have called. */
  async #turn(batch: Batch, served: Served, used: Set<string>, signal: AbortSignal): Promise<TurnEnd> {
    const { agent, log, open, onUsage } = this.#parts;
    const { key, model, timeoutSeconds } = this.definition;
    const env = { ...this.#parts.env, ...this.definition.env };
    this.#conversations ??= await open();
    const errand = await errandFor(served, this.definition, this.#conversations.onlyFull);
    const { seat, cwd, permissions, system } = errand;
    const canPage = permissions === "full" || (permissions !== "none" && this.#conversations.offersTools);
    const { text, lack } = await withAttachments(agent, batch, canPage);
    if (lack) return { words: `FAILED: ${lack}`, shortfall: lack };
    const prompt = used.size > 0 ? `${text}\n\n${begunBefore(used)}` : text;
    // Nobody outside, and no review, may put a question to the person.
    const asking = this.definition.ask && seat !== "apart" && !seat.outsider ? new Asking(agent) : undefined;
    const result = await this.#conversations.prompt(seat, prompt, {
      cwd,
      env: { ...env, BRIDGE_WORKER: key },
      model,
      permissions,
      timeoutSeconds,
      system,
      tools: await workerTools(agent, this.definition, errand, env, asking),
      ask: asking && ((...question) => asking.ask(...question)),
      waitedMs: () => asking?.waitedMs ?? 0,
      signal,
      recorder: this.#recorder,
      onUpdate: (update) => {
        this.#halt.saw(update);
        if (update.type !== "tool-start") return;
        log(`tool ${update.name}`);
        used.add(update.name);
      },
    });
    log(`answered with ${result.model}: ${result.usage.inputTokens} tokens in, ${result.usage.outputTokens} out`);
    onUsage();
    const words = withoutSecrets(result.content, env);
    if (!result.stopReason) return { words };
    const cause = cutShort(result.stopReason);
    const kept = (await this.#replies.keepPart(served, words)) ? "is in your mail, and " : "";
    // The board and a sender of ordinary mail go by the last line, and a request by the shortfall.
    return { words: `${words}\n\nFAILED: ${cause}`.trim(), shortfall: `${cause} It ${kept}began: ${words}` };
  }
}
