import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Message as A2aMessage, Role, SendMessageRequest, type Task, TaskState } from "@a2a-js/sdk";
import type { Client } from "@a2a-js/sdk/client";
import { TaskNotFoundError } from "@a2a-js/sdk/errors";
import type { Message } from "@bridge-harness/core";
import type { StandIn } from "@bridge-harness/core/stand-in";
import QuickLRU from "quick-lru";
import { fromParts, hopsKey, isUnderWay, toParts } from "../a2a/parts.ts";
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
]);

/** Passes a stand-in's mail to an outside A2A agent, and brings back each answer or why there is none. */
export class Relay {
  readonly #standIn: StandIn;
  readonly #client: Client;
  readonly #endpoint: Endpoint;
  /** By sender: its context, and the task that waits for its next message. */
  readonly #conversations = new QuickLRU<string, { contextId: string; taskId?: string }>({ maxSize: 1000 });
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(standIn: StandIn, client: Client, endpoint: Endpoint) {
    this.#standIn = standIn;
    this.#client = client;
    this.#endpoint = endpoint;
  }

  /** Resolves once the message is on its way, so that a slow answer holds up no other. */
  async pass(message: Message): Promise<void> {
    if (message.kind === "notice") return;
    while (this.#underWay.size >= mostAtOnce) await Promise.race(this.#underWay);
    const passing: Promise<unknown> = this.#exchange(message)
      .catch((error: unknown) => this.#fail(message, `gave no answer over A2A: ${causeOf(error, this.#endpoint)}`))
      .catch(report)
      .finally(() => this.#underWay.delete(passing));
    this.#underWay.add(passing);
  }

  async #exchange(message: Message): Promise<void> {
    const sender = message.from.id;
    const conversation = this.#conversations.get(sender);
    // If this fails, the next message begins afresh: a server that has restarted may know neither id.
    this.#conversations.delete(sender);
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
    const first = await this.#client.sendMessage(request);
    const { contextId } = first;
    this.#conversations.set(sender, { contextId });
    if ("messageId" in first) return this.#answer(message, first.parts);

    const { id, status, artifacts, history } = await this.#outcome(first, message.expiresAt);
    const said = status?.message?.parts ?? [];
    if (status?.state === TaskState.TASK_STATE_INPUT_REQUIRED)
      this.#conversations.set(sender, { contextId, taskId: id });
    else if (status?.state !== TaskState.TASK_STATE_COMPLETED) {
      const fate = (status && fates.get(status.state)) ?? "left it in no known state";
      // The ending is in the bridge's own voice, so the agent's words stay quoted.
      const words = causeOf(fromParts(said).content, this.#endpoint);
      return this.#fail(message, words ? `${fate}, saying ${JSON.stringify(words)}` : fate);
    }
    const parts = [...artifacts.flatMap((artifact) => artifact.parts), ...said];
    const lastWords = history.findLast(({ role }) => role === Role.ROLE_AGENT)?.parts ?? [];
    return this.#answer(message, parts.length > 0 ? parts : lastWords);
  }

  /** Asking again and again works with every server, and outlasts a dropped connection, as a stream would not. */
  async #outcome(first: Task, expiresAt: number): Promise<Task> {
    let task = first;
    for (let pauseMs = 50, heardAt = Date.now(); isUnderWay(task); pauseMs = Math.min(2 * pauseMs, slowestPollMs)) {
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

  async #answer(message: Message, parts: A2aMessage["parts"]): Promise<void> {
    const { content, data, attach } = fromParts(parts);
    if (content.trim() || data !== undefined) {
      await this.#standIn.reply(message, content, { data, attach, wake: message.wake });
    } else await this.#standIn.end(message, { ending: "no-answer", cause: "finished, and gave no result" });
  }

  async #fail(message: Message, cause: string): Promise<void> {
    if (await this.#standIn.end(message, { ending: "failed", cause })) return;
    const { name } = this.#standIn.profile;
    await this.#standIn.tell(message, "failed", `About your message ${message.id}: "${name}" ${cause}.`);
  }
}
