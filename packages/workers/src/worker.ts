import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, type Batch, type Message, messageOf, type TurnEnd, type Waker } from "@bridge-harness/core";
import type { Environment, Usage } from "@bridge-harness/headless";
import { ShellServer } from "@bridge-harness/shell";
import { onlyForAttachments, withAttachments } from "./attached.ts";
import { bridgeTools } from "./bridge-tools.ts";
import type { Conversation } from "./conversation.ts";
import type { WorkerDefinition } from "./definitions.ts";
import type { Log } from "./log.ts";
import { Replies, silence } from "./replies.ts";

export interface WorkerParts {
  readonly definition: WorkerDefinition;
  readonly agent: Agent;
  /** Tried for each message until it succeeds, so that a host installed or a file repaired later is noticed. */
  open(): Promise<Conversation>;
  readonly env: Environment;
  readonly log: Log;
  onUsage(): void;
}

/** The waits between the attempts at one message. */
const backoffMs = [2000, 8000];
/** A worker's name and project are its definition's. */
const withheldTools = ["set_name", "use_bridge"];
const keepsMail = "a worker is handed its mail one message at a time. End this turn to get the next.";

/** An agent whose every message is one turn of a conversation, and whose final answer is the reply. */
export class Worker {
  readonly definition: WorkerDefinition;
  readonly #parts: WorkerParts;
  readonly #waker: Waker;
  readonly #replies: Replies;
  readonly #shells: ShellServer;
  readonly #stopped = new AbortController();
  #interrupted = new AbortController();
  #conversation: Conversation | undefined;
  #handling: Promise<unknown> = Promise.resolve();

  constructor(parts: WorkerParts, conversation: Conversation | undefined) {
    this.definition = parts.definition;
    this.#parts = parts;
    this.#conversation = conversation;
    this.#replies = new Replies(parts.agent, parts.log, this.#stopped.signal);
    this.#shells = new ShellServer(parts.agent, [parts.definition.key], { env: parts.env, shared: true, keepsMail });
    this.#waker = parts.agent.wakeWith({
      answersInTurn: true,
      reportsTurns: true,
      interrupt: () => this.#interrupted.abort(),
      deliver: (batch) => {
        const handled = this.#handle(batch);
        this.#handling = Promise.allSettled([handled]);
        return handled;
      },
    });
    this.#holdIfSpent();
  }

  get id(): string {
    return this.#parts.agent.self.id;
  }

  get usage(): Usage {
    return this.#conversation?.usage ?? { inputTokens: 0, outputTokens: 0 };
  }

  /** A turn in progress is ended, and its message stays in the mailbox. The requests in hand fail. */
  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#handling;
    await Promise.all([this.#parts.agent.close(), this.#shells.close()]);
  }

  async #handle(batch: Batch): Promise<void> {
    const message = batch.messages.at(-1);
    if (!message) return;
    const served = this.#replies.begin(message);
    this.#interrupted = new AbortController();
    this.#waker.status("busy");
    try {
      const end = await this.#attempts(await withAttachments(this.#parts.agent, batch), message);
      if (end?.words !== undefined) await this.#replies.answer(served, end.words);
      else await this.#replies.return(served, `The worker ${end?.failure ?? "was interrupted by its person."}`);
      // Also after a failure: left unread, the message would spoil every later turn.
      await batch.confirm();
      if (end) this.#waker.turnEnded(end);
    } finally {
      this.#holdIfSpent();
      this.#waker.status("idle");
    }
  }

  /** Undefined if it was interrupted. Rejects if the worker was stopped. */
  async #attempts(prompt: string, message: Message): Promise<TurnEnd | undefined> {
    const { log } = this.#parts;
    const signal = AbortSignal.any([this.#stopped.signal, this.#interrupted.signal]);
    for (let attempt = 0; !signal.aborted; attempt++) {
      log(`turn for message ${message.id} from ${message.from.name}`);
      try {
        return { words: await this.#turn(prompt, signal) };
      } catch (error) {
        if (signal.aborted) break;
        log(`failed: ${messageOf(error)}`);
        const waitMs = backoffMs[attempt];
        if (waitMs === undefined) return { failure: `gave up after ${attempt + 1} attempts: ${messageOf(error)}` };
        await Promise.allSettled([sleep(waitMs, undefined, { signal })]);
      }
    }
    this.#stopped.signal.throwIfAborted();
    log("interrupted");
    return undefined;
  }

  async #turn(prompt: string, signal: AbortSignal): Promise<string> {
    const { agent, env, log, open, onUsage } = this.#parts;
    const { name, key, cwd, model, permissions, system, timeoutSeconds } = this.definition;
    this.#conversation ??= await open();
    const role =
      `You are "${name}", a worker that other agents send messages to. No person is watching. Your final answer is ` +
      `sent as the reply, so do not send it yourself. If a message needs no reply, answer exactly ${silence}. ` +
      "Your final answer also finishes a task that you were given, unless you fail it with the task tool. " +
      "If you send another agent a request, end your turn: its answer starts another, which answers whoever asked you.";
    const result = await this.#conversation.prompt(prompt, {
      cwd,
      env: { ...env, BRIDGE_WORKER: key },
      model,
      permissions,
      timeoutSeconds,
      system: system ? `${role}\n\n${system}` : role,
      tools: bridgeTools(() => agent, { env, permissions })
        .filter((tool) => !withheldTools.includes(tool.name))
        .map((tool) => (tool.name === "read" ? onlyForAttachments(tool) : tool)),
      signal,
      onUpdate(update) {
        if (update.type === "tool-start") log(`tool ${update.name}`);
      },
    });
    log(`answered with ${result.model}: ${result.usage.inputTokens} tokens in, ${result.usage.outputTokens} out`);
    onUsage();
    return result.content;
  }

  #holdIfSpent(): void {
    const { name, budget = Infinity } = this.definition;
    if (this.usage.inputTokens + this.usage.outputTokens < budget) return;
    const remedy = `a person can run \`bridge-harness worker update ${name} --budget TOKENS\``;
    this.#waker.obstacle(`its budget of ${budget} tokens is spent; ${remedy}`);
  }
}
