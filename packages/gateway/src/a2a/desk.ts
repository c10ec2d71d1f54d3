import { createHash, randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Message as A2aMessage } from "@a2a-js/sdk";
import { TaskNotCancelableError, TaskNotFoundError, UnsupportedOperationError } from "@a2a-js/sdk/errors";
import {
  type Bridge,
  BridgeError,
  derivedId,
  type Message,
  messageOf,
  provisionalMs,
  type Sent,
} from "@bridge-harness/core/internal";
import { StandIn } from "@bridge-harness/core/stand-in";
import { hasCode, quote } from "@bridge-harness/system";
import pLimit from "p-limit";
import type { Exposure } from "../exposure.ts";
import { mostOpenTasks, taskKeptMs } from "../limits.ts";
import { report, type Site } from "../site.ts";
import { addresseesOf, occasionalHosts } from "./addressee.ts";
import { fromParts, hopsIn } from "./parts.ts";
import { isOpen, type Said, type TaskRecord, TaskStore, type TaskText, type TaskVersion } from "./store.ts";

const choresEveryMs = 30_000;
const longestHistory = 20;

const note = (content: string): Said => ({ id: randomUUID(), by: "agent", content });

/**
 * Where A2A callers meet the bridge, all as one outside peer. A task is a request of that peer's, and the mail that
 * comes back moves it on. Mail is acknowledged once its task is saved, so a restart loses nothing.
 */
export class Desk {
  readonly tasks: TaskStore;
  /** Fires with a task's id as the event, and its new version. */
  readonly changes: EventEmitter = new EventEmitter().setMaxListeners(0);
  readonly #standIn: StandIn;
  readonly #bridge: Bridge;
  readonly #exposure: Exposure;
  /** An answer can come before its task is saved, and has to wait for that. */
  readonly #inOrder = pLimit(1);
  #chores: NodeJS.Timeout | undefined;

  constructor(site: Site, gateway: string, bridge: Bridge, exposure: Exposure, folder: string) {
    const id = `a2a@${gateway}`;
    const origin = { kind: "outside", name: gateway } as const;
    this.#standIn = new StandIn({ ...site, id, name: id, host: "a2a", project: gateway, origin });
    this.#bridge = bridge;
    this.#exposure = exposure;
    this.tasks = new TaskStore(folder);
  }

  async open(): Promise<void> {
    await this.#standIn.ready().catch((error: unknown) => {
      if (!messageOf(error).includes("another process stands in")) throw error;
      const cause = `a gateway called ${quote(this.#standIn.profile.project)} is already on this bridge`;
      throw new BridgeError("NAME_TAKEN", `${cause}. Stop it, or give this one another --name.`);
    });
    await this.tasks.open();
    const collect = (): void => void this.#inOrder(() => this.#collect()).catch(report);
    this.#standIn.onMail(() => this.#standIn.unread().length > 0 && collect());
    this.#chores = setInterval(() => this.#inOrder(() => this.#doChores()).catch(report), choresEveryMs);
    await this.#standIn.catchUp();
    await this.#inOrder(() => this.#collect());
  }

  /** Begins a task. One for an agent that is offline fails at once, unless the caller is content to come back. */
  async begin(address: string, message: A2aMessage, mayWait: boolean): Promise<TaskRecord> {
    const [said, agents] = await Promise.all([this.#heard(message), this.#exposure.agents()]);
    const digest = digestOf(message.contextId, said);
    return this.#inOrder(async () => {
      const [repeated] = this.tasks.where(
        (task) => task.address === address && task.digest === digest && (isOpen(task) || task.untold === true),
      );
      if (repeated?.latest?.digest === digest) return this.#retry(await this.read(repeated.id), said, message);
      if (repeated) return repeated;
      if (this.tasks.where(isOpen).length >= mostOpenTasks) {
        throw new BridgeError(
          "TOO_MANY_TASKS",
          `the limit is ${mostOpenTasks} unfinished tasks. Cancel some, or wait.`,
        );
      }
      const contextId = message.contextId || randomUUID();
      const [before] = this.tasks.where(
        (task) => task.contextId === contextId && task.address === address && !!task.agent,
      );
      const candidates = this.#exposure.matching(address, agents);
      const agent = candidates.find(({ id, status }) => id === before?.agent && status !== "offline") ?? candidates[0];
      const task = { id: randomUUID(), contextId, address, digest, state: "failed", updatedAt: Date.now() } as const;
      if (!agent || (agent.status === "offline" && !mayWait && !occasionalHosts.includes(agent.host))) {
        const cause = `${quote(address)} is ${agent ? "offline" : "not on the bridge"}, so nothing was sent.`;
        return this.#save(task, { history: [said], status: note(cause) });
      }
      const { thread, last } = before?.agent === agent.id ? before : {};
      const request = derivedId(task.id);
      const begun = { ...task, agent: agent.id, request, sent: [request], thread: thread ?? request, last };
      const record = { ...begun, latest: { digest, replyTo: last?.id }, untold: true };
      return this.#pass({ record, text: { history: [said] } }, said, message, () => this.tasks.remove(task.id));
    });
  }

  /** Passes on a message for a task that is under way: the answer to its agent's question, or something more. */
  async add(id: string, message: A2aMessage): Promise<TaskRecord> {
    const said = await this.#heard(message);
    const digest = digestOf(id, said);
    return this.#inOrder(async () => {
      const before = await this.read(id);
      const { request, question, latest, sent = [] } = before.record;
      // The same words may well answer the agent's next question too.
      if (latest?.digest === digest && (latest.unsent || !question)) return this.#retry(before, said, message);
      if (!isOpen(before.record)) {
        throw new UnsupportedOperationError("This task has ended. Begin another in its context.");
      }
      const added = derivedId(id, `${sent.length}`, digest);
      const ids = { request: request ?? added, question: undefined, sent: [...sent, added] };
      const record = { ...before.record, ...ids, latest: { digest, replyTo: question ?? request } };
      const text = { history: [...before.text.history, said] };
      return this.#pass({ record, text }, said, message, () => this.tasks.save(before.record, before.text));
    });
  }

  /** The call that began this task has had its response, so the same message again is a new job. */
  told(id: string): void {
    this.#inOrder(async () => {
      if (!this.tasks.get(id)?.untold) return;
      const { record, text } = await this.read(id);
      await this.tasks.save({ ...record, untold: undefined }, text);
    }).catch(report);
  }

  /** A task whose file is damaged fails. */
  async read(id: string): Promise<TaskVersion> {
    const [found, record] = [await this.tasks.read(id), this.tasks.get(id)];
    if (found) return found;
    if (!record) throw new TaskNotFoundError();
    const text = { history: [], status: note("The gateway's file of this task was damaged. Send the request again.") };
    return { record: await this.#save({ ...record, state: "failed", untold: undefined }, text), text };
  }

  /** The agent is asked to stop. Its turn is not interrupted, since that may be serving its person too. */
  cancel(id: string): Promise<TaskRecord> {
    return this.#inOrder(async () => {
      const { record, text } = await this.read(id);
      if (record.state === "canceled") return record;
      if (!isOpen(record)) throw new TaskNotCancelableError(`This task has already ${record.state}.`);
      const canceled = await this.#save(
        { ...record, state: "canceled", question: undefined },
        { history: text.history },
      );
      const { agent, contextId, request, question, thread } = record;
      const parts = { context: contextId, cancels: request };
      const stop = `The caller has cancelled its request ${request ?? thread}. Stop work on it. It takes no answer.`;
      await this.#standIn.send(`id:${agent}`, stop, { replyTo: question ?? request, thread, parts }).catch(report);
      return canceled;
    });
  }

  close(): Promise<void> {
    clearInterval(this.#chores);
    return this.#inOrder(() => this.#standIn.close());
  }

  /** Files are stored out of turn, so that a large one holds up no other caller. */
  async #heard({ messageId, parts }: A2aMessage): Promise<Said> {
    const { content, data, attach } = fromParts(parts);
    const attachments = attach.length > 0 ? await this.#bridge.attachments.store(attach) : undefined;
    return { id: messageId, by: "caller", content, data, attachments };
  }

  /** Saves the caller's message and then sends it. `undo` runs if it is certain not to have been stored. */
  async #pass(next: TaskVersion, said: Said, message: A2aMessage, undo: () => Promise<void>): Promise<TaskRecord> {
    const { latest } = next.record;
    const record: TaskRecord = { ...next.record, state: "submitted", latest: latest && { ...latest, unsent: true } };
    await this.tasks.save(record, next.text);
    const sent = await this.#send(record, said, message).catch(async (error: unknown) => {
      if (!hasCode(error, "BROKER_UNREACHABLE")) await undo();
      throw error;
    });
    const { state, status } = progressOf(sent);
    return this.#save({ ...next.record, state }, { ...next.text, status });
  }

  /** The first try may have ended on either side of the send. */
  async #retry({ record, text }: TaskVersion, said: Said, message: A2aMessage): Promise<TaskRecord> {
    const { latest, sent = [], state } = record;
    if (!latest?.unsent || !isOpen(record)) return record;
    const stored = await this.#bridge.message(sent.at(-1) ?? "").catch((error: unknown) => {
      if (!hasCode(error, "UNKNOWN_MESSAGE")) throw error;
    });
    const next = { ...record, latest: { ...latest, unsent: undefined } };
    if (stored) return this.#save({ ...next, state: state === "submitted" ? "working" : state }, text);
    return this.#pass({ record: next, text }, said, message, async () => {});
  }

  /** A context is one exchange to the loop limit. */
  #send(task: TaskRecord, { content, data, attachments }: Said, { metadata }: A2aMessage): Promise<Sent> {
    const { agent, contextId, request, thread, last, latest, sent = [] } = task;
    const id = sent.at(-1);
    return this.#standIn.send(`id:${agent}`, content, {
      id,
      kind: id === request ? "question" : "message",
      data,
      attach: attachments,
      cause: { hops: Math.max(hopsIn(metadata), (last?.hops ?? 0) + 1), chain: last?.chain },
      thread: thread === id ? undefined : thread,
      parts: { context: contextId },
      replyTo: latest?.replyTo,
    });
  }

  async #collect(): Promise<void> {
    for (const message of this.#standIn.unread()) {
      await this.#receive(message);
      await this.#standIn.acknowledge([message]);
    }
  }

  async #receive(message: Message): Promise<void> {
    const { id, kind, ending, content, data, attachments, hops, chain } = message;
    const isNotice = kind === "notice";
    const { bearing, tasks } = await addresseesOf(message, this.tasks.where(Boolean), this.#bridge);
    if (bearing === "unclear") return this.#askToName(message, tasks);
    if (tasks.length === 0 && !isNotice && !ending) {
      return this.#turnAway(
        message,
        "stands for A2A callers, who get mail only about a task of theirs that is still open",
      );
    }

    const said: Said = { id, by: "agent", content, data, attachments };
    const ends = bearing === "ends";
    for (const { id: taskId } of tasks) {
      const { record: task, text } = await this.read(taskId);
      if (!isOpen(task)) continue;
      const history = [...text.history.filter((earlier) => earlier.id !== id), said];
      const request = ends ? undefined : task.request;
      const record = isNotice ? task : { ...task, last: { id, hops, chain } };
      if (isNotice && ending) await this.#save({ ...record, state: "failed" }, { ...text, status: said });
      else if (isNotice) await this.#save(record, { ...text, status: said });
      else if (kind === "question" || (message.expectsReply && !ends)) {
        const asking = { state: "input-required", question: id, request, provisional: undefined } as const;
        await this.#save({ ...record, ...asking }, { history, status: said });
      } else if (message.provisional && (ends || task.provisional)) {
        await this.#save({ ...record, state: "working", request, provisional: true }, { history, status: said });
        setTimeout(() => this.#inOrder(() => this.#settle(taskId, id)).catch(report), provisionalMs).unref();
      } else if (ends)
        await this.#save({ ...record, state: "completed" }, { ...text, status: undefined, result: said });
      else await this.#save({ ...record, state: task.question ? task.state : "working" }, { history, status: said });
    }
  }

  /** Completes a task with its agent's provisional message, if nothing has followed that. */
  async #settle(id: string, message: string | undefined): Promise<void> {
    const { record, text } = await this.read(id);
    if (!isOpen(record) || !record.provisional || record.last?.id !== message) return;
    const result = text.history.find((said) => said.id === message);
    const history = text.history.filter((said) => said !== result);
    await this.#save({ ...record, state: "completed" }, { history, result });
  }

  async #askToName(message: Message, tasks: readonly TaskRecord[]): Promise<void> {
    // The bridge has counted these requests as answered, and no longer watches them.
    for (const { id } of tasks.filter(({ request }) => request && message.answers?.includes(request))) {
      const { record, text } = await this.read(id);
      await this.tasks.save({ ...record, request: undefined }, text);
    }
    const ids = tasks.flatMap(({ sent = [] }) => sent.slice(0, 1)).reverse();
    const remedy = `Send it again with reply_to set to the request that it is about: ${ids.slice(0, 10).join(" or ")}`;
    await this.#turnAway(message, `stands for several callers, and this could be for any of them. ${remedy}`);
  }

  async #turnAway(message: Message, cause: string): Promise<void> {
    if (await this.#standIn.end(message, { ending: "failed", cause })) return;
    const name = quote(this.#standIn.profile.name);
    await this.#standIn.tell(message, "unpassed", `Your message ${message.id} was not passed on: ${name} ${cause}.`);
  }

  /** A task that only its caller could move on would otherwise stay for ever. */
  async #doChores(): Promise<void> {
    this.#standIn.takeNotices().forEach(report);
    await this.#collect();
    // Their timers went with the gateway before this one.
    const due = this.tasks.where(
      (task) => isOpen(task) && !!task.provisional && Date.now() - task.updatedAt > provisionalMs,
    );
    for (const { id, last } of due) await this.#settle(id, last?.id);
    const open = this.tasks.where(isOpen);
    const unwatched = open.filter(({ request, question, provisional }) => !request && !question && !provisional);
    const agents = unwatched.length > 0 ? await this.#bridge.agents() : [];
    const isThere = ({ agent }: TaskRecord): boolean =>
      agents.some(({ id, status, host }) => id === agent && (status !== "offline" || occasionalHosts.includes(host)));
    for (const task of open) {
      const isOld = Date.now() - task.updatedAt > taskKeptMs;
      if (!isOld && (!unwatched.includes(task) || isThere(task))) continue;
      const { text } = await this.read(task.id);
      const status = note(isOld ? "Nothing became of it for a week." : "Its agent went offline without an answer.");
      await this.#save({ ...task, state: "failed" }, { ...text, status });
    }
    await this.tasks.sweep();
  }

  /** Each version of a task is later than the one before, which is how a stream knows those that it has seen. */
  async #save(task: TaskRecord, whole: TaskText): Promise<TaskRecord> {
    const record = { ...task, updatedAt: Math.max(Date.now(), task.updatedAt + 1) };
    const text = { ...whole, history: whole.history.slice(-longestHistory) };
    await this.tasks.save(record, text);
    this.changes.emit(record.id, { record, text });
    if (record.question && record.agent && !isOpen(record)) {
      const question = { id: record.question, from: { ...this.#standIn.profile, id: record.agent } };
      await this.#standIn.end(question, { ending: "silence" });
    }
    return record;
  }
}

/** Only the same id with the same content is a retry: scripts use one id for every message. */
function digestOf(place: string, said: Said): string {
  return createHash("sha256")
    .update(JSON.stringify([place, said]))
    .digest("hex");
}

function progressOf({ recipients: [recipient] }: Sent): Pick<TaskRecord, "state"> & Pick<TaskText, "status"> {
  if (!recipient?.obstacle) return { state: "working" };
  return { state: "submitted", status: note(`It is stored, but does not wake the agent now: ${recipient.obstacle}.`) };
}
