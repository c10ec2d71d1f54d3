import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Message as A2aMessage, Role, SendMessageRequest, type Task, TaskState } from "@a2a-js/sdk";
import type { Client } from "@a2a-js/sdk/client";
import { TaskNotFoundError } from "@a2a-js/sdk/errors";
import { type Message, mostAttachments } from "@bridge-harness/core/internal";
import type { StandIn } from "@bridge-harness/core/stand-in";
import { hasCode, plural } from "@bridge-harness/system";
import QuickLRU from "quick-lru";
import * as z from "zod/mini";
import { fromParts, hopsKey, isUnderWay, toParts, withTextJoined } from "../a2a/parts.ts";
import { report } from "../site.ts";
import { causeOf, type Endpoint } from "./client.ts";

const mostAtOnce = 32;
const slowestPollMs = 2000;
/** How long an agent that has taken a task may be out of reach. */
const outagePatienceMs = 30_000;

const fates = new Map([
  [TaskState.TASK_STATE_FAILED, "failed"],
  [TaskState.TASK_STATE_REJECTED, "rejected it"],
  [TaskState.TASK_STATE_CANCELED, "cancelled it"],
  [TaskState.TASK_STATE_AUTH_REQUIRED, "needs credentials that the bridge cannot give"],
  [TaskState.TASK_STATE_INPUT_REQUIRED, "needs more than the task says"],
]);

/** Mail from the task board. It hands a task over, or else takes back the one that it replies to. */
const boardMail = z.object({ tasks: z.object({ handover: z.optional(z.string()) }) });

interface Conversation {
  readonly contextId: string;
  /** The task that waits for the sender's next message. */
  readonly taskId?: string;
}

/** Passes a stand-in's mail to an outside A2A agent, and brings back each answer or why there is none. */
export class Relay {
  readonly #standIn: StandIn;
  readonly #client: Client;
  readonly #endpoint: Endpoint;
  /** By sender. */
  readonly #conversations = new QuickLRU<string, Conversation>({ maxSize: 1000 });
  readonly #underWay = new Set<Promise<unknown>>();
  /** By the id of the message that handed it over: what withdraws each of the board's tasks. */
  readonly #boardTasks = new Map<string, AbortController>();

  constructor(standIn: StandIn, client: Client, endpoint: Endpoint) {
    this.#standIn = standIn;
    this.#client = client;
    this.#endpoint = endpoint;
  }

  /** Resolves once the message is on its way, so that a slow answer holds up no other. */
  async pass(message: Message): Promise<void> {
    if (message.kind === "notice") return;
    const fromBoard = boardMail.safeParse(message.parts).data?.tasks;
    if (fromBoard && !fromBoard.handover) return this.#boardTasks.get(message.replyTo ?? "")?.abort();
    while (this.#underWay.size >= mostAtOnce) await Promise.race(this.#underWay);
    const passing: Promise<unknown> = (fromBoard ? this.#work(message) : this.#converse(message))
      .catch((error: unknown) => this.#fail(message, `gave no answer over A2A: ${causeOf(error, this.#endpoint)}`))
      .catch(report)
      .finally(() => this.#underWay.delete(passing));
    this.#underWay.add(passing);
  }

  async #converse(message: Message): Promise<void> {
    const sender = message.from.id;
    const conversation = this.#conversations.get(sender);
    // If this fails, the next message begins afresh: a server that has restarted may know neither id.
    this.#conversations.delete(sender);
    const first = await this.#send(message, conversation);
    const { contextId } = first;
    this.#conversations.set(sender, { contextId });
    if ("messageId" in first) return this.#answer(message, first.parts);
    const task = await this.#outcome(first, message.expiresAt);
    if (task.status?.state !== TaskState.TASK_STATE_INPUT_REQUIRED) return this.#conclude(message, task);
    this.#conversations.set(sender, { contextId, taskId: task.id });
    return this.#answer(message, resultOf(task));
  }

  /** A task of the board stands alone: it is not the answer to an earlier question, and a question is not its result. */
  async #work(message: Message): Promise<void> {
    const withdrawal = new AbortController();
    this.#boardTasks.set(message.id, withdrawal);
    try {
      const first = await this.#send(message);
      if ("messageId" in first) return await this.#answer(message, first.parts);
      const task = await this.#outcome(first, message.expiresAt, withdrawal.signal);
      if (!withdrawal.signal.aborted) return await this.#conclude(message, task);
      await this.#standIn.end(message, { ending: "silence" });
      if (!isUnderWay(task)) return;
      const signal = AbortSignal.timeout(outagePatienceMs);
      await this.#client
        .cancelTask({ id: task.id, tenant: "", metadata: undefined }, { signal })
        .catch((error: unknown) => this.#fail(message, `may still be at work: ${causeOf(error, this.#endpoint)}`));
    } finally {
      this.#boardTasks.delete(message.id);
    }
  }

  async #send(message: Message, conversation?: Conversation): Promise<A2aMessage | Task> {
    const request = SendMessageRequest.fromJSON({
      message: {
        ...conversation,
        messageId: randomUUID(),
        role: Role.ROLE_USER,
        metadata: { [hopsKey]: message.hops },
      },
      configuration: { returnImmediately: true },
    });
    request.message?.parts.push(...(await toParts(message, this.#standIn.attachments)));
    return this.#client.sendMessage(request);
  }

  #conclude(message: Message, task: Task): Promise<void> {
    const { status } = task;
    if (status?.state === TaskState.TASK_STATE_COMPLETED) return this.#answer(message, resultOf(task));
    const fate = (status && fates.get(status.state)) ?? "left it in no known state";
    // The ending is in the bridge's own voice, so the agent's words stay quoted.
    const words = causeOf(fromParts(status?.message?.parts ?? []).content, this.#endpoint);
    return this.#fail(message, words ? `${fate}, saying ${JSON.stringify(words)}` : fate);
  }

  /** Asking again and again works with every server, and outlasts a dropped connection, as a stream would not. */
  async #outcome(first: Task, expiresAt: number, withdrawn?: AbortSignal): Promise<Task> {
    let task = first;
    for (let pauseMs = 50, heardAt = Date.now(); isUnderWay(task); pauseMs = Math.min(2 * pauseMs, slowestPollMs)) {
      if (withdrawn?.aborted) break;
      if (Date.now() > expiresAt) throw new Error("it was still at work when the request expired");
      await sleep(pauseMs);
      try {
        task = await this.#client.getTask(
          { id: task.id, tenant: "" },
          { signal: AbortSignal.timeout(outagePatienceMs) },
        );
        heardAt = Date.now();
      } catch (error) {
        const isForgotten = error instanceof Error && error.name === new TaskNotFoundError().name;
        if (isForgotten || Date.now() - heardAt > outagePatienceMs) throw error;
      }
    }
    return task;
  }

  /** The agent has done the work and cannot be told of our limits, so an answer that is past them is made to fit. */
  async #answer(message: Message, parts: A2aMessage["parts"]): Promise<void> {
    const { content, data, attach } = fromParts(parts);
    const reply = (text: string, files: typeof attach, value?: unknown): Promise<unknown> => {
      const over = files.length - mostAttachments;
      const note = over > 0 ? `\n\n[${plural(over, "more file")} did not fit in one message.]` : "";
      const fields = { data: value, attach: files.slice(0, mostAttachments), wake: message.wake };
      return this.#standIn.reply(message, `${text}${note}`, fields);
    };
    if (!content.trim() && data === undefined) {
      await this.#standIn.end(message, { ending: "no-answer", cause: "finished, and gave no result" });
      return;
    }
    await reply(content, attach, data).catch((error: unknown) => {
      if (!hasCode(error, "MESSAGE_TOO_LARGE")) throw error;
      const whole = Object.entries({ "answer.txt": content, "answer.json": JSON.stringify(data) }).flatMap(
        ([name, text]) => (text ? { name, content: Buffer.from(text) } : []),
      );
      return reply("[The answer is too long for a message, and is attached.]", [...whole, ...attach]);
    });
  }

  async #fail(message: Message, cause: string): Promise<void> {
    if (await this.#standIn.end(message, { ending: "failed", cause })) return;
    const { name } = this.#standIn.profile;
    await this.#standIn.tell(message, "failed", `About your message ${message.id}: "${name}" ${cause}.`);
  }
}

function resultOf({ artifacts, status, history }: Task): A2aMessage["parts"] {
  const parts = [...artifacts.flatMap((artifact) => withTextJoined(artifact.parts)), ...(status?.message?.parts ?? [])];
  return parts.length > 0 ? parts : (history.findLast(({ role }) => role === Role.ROLE_AGENT)?.parts ?? []);
}
