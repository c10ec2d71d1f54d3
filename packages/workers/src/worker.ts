import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, type Batch, hasCode, type Message, messageOf, type Waker } from "@bridge-harness/core";
import type { Environment, Usage } from "@bridge-harness/headless";
import * as z from "zod/mini";
import { bridgeTools } from "./bridge-tools.ts";
import type { Conversation } from "./conversation.ts";
import type { WorkerDefinition } from "./definitions.ts";
import type { Log } from "./log.ts";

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
const silence = "NO_REPLY";
const returned = z.object({ returned: z.string() });
/** A worker's name and project are its definition's, and its mail is acknowledged only after a turn. */
const withheldTools = ["read", "set_name", "use_bridge"];

/** An agent whose every message is one turn of a conversation, and whose final answer is the reply. */
export class Worker {
  readonly definition: WorkerDefinition;
  readonly #parts: WorkerParts;
  readonly #waker: Waker;
  readonly #stopped = new AbortController();
  #conversation: Conversation | undefined;
  #handling: Promise<unknown> = Promise.resolve();

  constructor(parts: WorkerParts, conversation: Conversation | undefined) {
    this.definition = parts.definition;
    this.#parts = parts;
    this.#conversation = conversation;
    this.#waker = parts.agent.wakeWith({
      answersInTurn: true,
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

  /** A turn in progress is ended, and its message stays in the mailbox. */
  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#handling;
    await this.#parts.agent.close();
  }

  async #handle(batch: Batch): Promise<void> {
    const message = batch.messages.at(-1);
    if (!message) return;
    this.#waker.status("busy");
    try {
      await this.#answer(batch, message);
      await batch.confirm();
    } finally {
      this.#holdIfSpent();
      this.#waker.status("idle");
    }
  }

  async #answer(batch: Batch, message: Message): Promise<void> {
    const { log } = this.#parts;
    const { signal } = this.#stopped;
    for (let attempt = 0; ; attempt++) {
      signal.throwIfAborted();
      log(`turn for message ${message.id} from ${message.from.name}`);
      const outcome = await this.#turn(batch.text).catch((error: unknown) => ({ cause: messageOf(error) }));
      if (typeof outcome === "string") {
        const silent = outcome.trim() === silence || outcome.trim() === "";
        if (!silent) return this.#reply(message, outcome);
        // Someone is waiting for the answer to a question.
        return message.kind === "question" ? this.#reply(message, "The worker had nothing to say.") : undefined;
      }
      signal.throwIfAborted();
      log(`failed: ${outcome.cause}`);
      const waitMs = backoffMs[attempt];
      if (waitMs === undefined) return this.#return(message, outcome.cause);
      await sleep(waitMs, undefined, { signal });
    }
  }

  async #turn(prompt: string): Promise<string> {
    const { agent, env, log, open, onUsage } = this.#parts;
    const { name, cwd, model, permissions, system, timeoutSeconds } = this.definition;
    this.#conversation ??= await open();
    const role =
      `You are "${name}", a worker that other agents send messages to. No person is watching. Your final answer is ` +
      `sent as the reply, so do not send it yourself. If a message needs no reply, answer exactly ${silence}.`;
    const result = await this.#conversation.prompt(prompt, {
      cwd,
      env,
      model,
      permissions,
      timeoutSeconds,
      system: system ? `${role}\n\n${system}` : role,
      tools: bridgeTools(() => agent, { env, permissions }).filter((tool) => !withheldTools.includes(tool.name)),
      signal: this.#stopped.signal,
      onUpdate(update) {
        if (update.type === "tool-start") log(`tool ${update.name}`);
      },
    });
    log(`answered with ${result.model}: ${result.usage.inputTokens} tokens in, ${result.usage.outputTokens} out`);
    onUsage();
    return result.content;
  }

  async #return(message: Message, cause: string): Promise<void> {
    // Two failing workers would otherwise return each other's returns.
    if (returned.safeParse(message.data).success) return;
    this.#parts.log(`returned message ${message.id}`);
    const text = `Your message was not answered. The worker gave up after ${backoffMs.length + 1} attempts: ${cause}`;
    await this.#reply(message, text, { returned: message.id });
  }

  /** The turn is paid for, so only a reply that can never be sent is given up. */
  async #reply(message: Message, text: string, data?: unknown): Promise<void> {
    const { agent, log } = this.#parts;
    for (let content = text; ; ) {
      try {
        await agent.reply(message, content, { data });
        return;
      } catch (error) {
        log(`cannot reply to ${message.from.name}: ${messageOf(error)}`);
        if (hasCode(error, "BROKER_UNREACHABLE")) await sleep(1000, undefined, { signal: this.#stopped.signal });
        else if (hasCode(error, "MESSAGE_TOO_LARGE") && content.length > 200) {
          content = `${content.slice(0, content.length / 2)}\n[Cut: the whole answer passed limits.messageBytes.]`;
        } else if (hasCode(error, "UNKNOWN_RECIPIENT") || hasCode(error, "MAILBOX_FULL")) return;
        else throw error;
      }
    }
  }

  #holdIfSpent(): void {
    const { name, budget = Infinity } = this.definition;
    if (this.usage.inputTokens + this.usage.outputTokens < budget) return;
    const remedy = `a person can run \`bridge-harness worker update ${name} --budget TOKENS\``;
    this.#waker.obstacle(`its budget of ${budget} tokens is spent; ${remedy}`);
  }
}
