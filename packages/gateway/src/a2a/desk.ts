import { createHash, randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Message as A2aMessage } from "@a2a-js/sdk";
import { TaskNotCancelableError, UnsupportedOperationError } from "@a2a-js/sdk/errors";
import { type Bridge, BridgeError, type Message, messageOf, type Sent } from "@bridge-harness/core";
import { type Relayed, StandIn } from "@bridge-harness/core/stand-in";
import { quote } from "@bridge-harness/system";
import pLimit from "p-limit";
import type { Exposure } from "../exposure.ts";
import { mostOpenTasks, taskKeptMs } from "../limits.ts";
import { report, type Site } from "../site.ts";
import { fromParts, hopsIn } from "./parts.ts";
import { isOpen, type Said, type TaskRecord, TaskStore, type TaskText } from "./store.ts";

const choresEveryMs = 30_000;
const longestHistory = 20;
/** People and commands are offline between one command and the next, and name no message when they answer. */
const occasionalHosts = ["human", "cli"];

const note = (content: string): Said => ({ id: randomUUID(), by: "agent", content });

/**
 * Where A2A callers meet the bridge, all as one outside peer. A task is a request of that peer's, and the mail that
 * comes back moves it on. Mail is acknowledged once its task is saved, so a restart loses nothing.
 */
export class Desk {
  readonly tasks: TaskStore;
  /** Fires with a task's id as the event. */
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
    // Only the same id with the same content is a retry: scripts use one id for every message.
    const digest = createHash("sha256")
      .update(JSON.stringify([message.contextId, said]))
      .digest("hex");
    return this.#inOrder(async () => {
      const open = this.tasks.where(isOpen);
      const repeated = open.find((task) => task.address === address && task.digest === digest);
      if (repeated) return repeated;
      if (open.length >= mostOpenTasks) {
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
      const sent = await this.#send({ ...task, agent: agent.id, thread, last }, said, message, { kind: "question" });
      const request = sent.message.id;
      const { state, status } = progressOf(sent);
      const begun = { ...task, state, agent: agent.id, request, thread: thread ?? request, last };
      return this.#save(begun, { history: [said], status });
    });
  }

  /** Passes on a message for a task that is under way: the answer to its agent's question, or something more. */
  async add(id: string, message: A2aMessage): Promise<TaskRecord> {
    const said = await this.#heard(message);
    return this.#inOrder(async () => {
      const { record, text } = await this.tasks.read(id);
      if (!isOpen(record)) throw new UnsupportedOperationError("This task has ended. Begin another in its context.");
      const replyTo = record.question ?? record.request;
      const sent = await this.#send(record, said, message, { replyTo, kind: record.request ? "message" : "question" });
      const { state, status } = progressOf(sent);
      const request = record.request ?? sent.message.id;
      return this.#save(
        { ...record, state, request, addition: sent.message.id, question: undefined },
        { history: [...text.history, said], status },
      );
    });
  }

  /** The agent is asked to stop. Its turn is not interrupted, since that may be serving its person too. */
  cancel(id: string): Promise<TaskRecord> {
    return this.#inOrder(async () => {
      const { record, text } = await this.tasks.read(id);
      if (record.state === "canceled") return record;
      if (!isOpen(record)) throw new TaskNotCancelableError(`This task has already ${record.state}.`);
      const canceled = await this.#save(
        { ...record, state: "canceled", question: undefined },
        { history: text.history },
      );
      const { agent, contextId, request, question, thread } = record;
      const parts = { context: contextId };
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

  /** A context is one exchange to the loop limit. */
  #send(
    { agent, contextId, thread, last }: TaskRecord,
    said: Said,
    { metadata }: A2aMessage,
    fields: Relayed,
  ): Promise<Sent> {
    const { content, data, attachments: attach } = said;
    const cause = { hops: Math.max(hopsIn(metadata), (last?.hops ?? 0) + 1), chain: last?.chain };
    const parts = { context: contextId };
    return this.#standIn.send(`id:${agent}`, content, {
      data,
      attach,
      cause,
      thread,
      parts,
      replyTo: last?.id,
      ...fields,
    });
  }

  async #collect(): Promise<void> {
    for (const message of this.#standIn.unread()) {
      await this.#receive(message);
      await this.#standIn.acknowledge([message]);
    }
  }

  async #receive(message: Message): Promise<void> {
    const { id, kind, from, replyTo, answers = [], ending, content, data, attachments, hops, chain } = message;
    const isNotice = kind === "notice";
    const ownTasks = this.tasks.where((task) => isNotice || task.agent === from.id);
    const named = ownTasks.filter(({ request, addition }) =>
      [replyTo, ...answers].some((each) => each && (each === request || each === addition)),
    );
    const open = ownTasks.filter(isOpen);
    const isPlain = kind === "message" && !replyTo && answers.length === 0 && occasionalHosts.includes(from.host);
    const answered = isPlain ? open : named;
    const about = open.find(({ thread }) => thread === message.thread) ?? (isNotice || message.thread ? [] : open);
    const tasks = answered.length > 0 ? answered.filter(isOpen) : [about].flat().slice(0, 1);
    if (tasks.length === 0 && !isNotice && !ending) return this.#turnAway(message);

    const said: Said = { id, by: "agent", content, data, attachments };
    for (const task of tasks) {
      const { text } = await this.tasks.read(task.id);
      const history = [...text.history.filter((earlier) => earlier.id !== id), said];
      const record = isNotice ? task : { ...task, last: { id, hops, chain } };
      if (isNotice && ending) await this.#save({ ...record, state: "failed" }, { ...text, status: said });
      else if (isNotice) await this.#save(record, { ...text, status: said });
      else if (kind === "question" || (message.expectsReply && answered.length === 0)) {
        const request = answered.length > 0 ? undefined : task.request;
        await this.#save({ ...record, state: "input-required", question: id, request }, { history, status: said });
      } else if (answered.length > 0)
        await this.#save({ ...record, state: "completed" }, { ...text, status: undefined, result: said });
      else await this.#save({ ...record, state: task.question ? task.state : "working" }, { history, status: said });
    }
  }

  async #turnAway(message: Message): Promise<void> {
    const cause = "stands for A2A callers, who get mail only about a task of theirs that is still open";
    if (await this.#standIn.end(message, { ending: "failed", cause })) return;
    const name = quote(this.#standIn.profile.name);
    await this.#standIn.tell(message, "unpassed", `Your message ${message.id} was not passed on: ${name} ${cause}.`);
  }

  /** A task that only its caller could move on would otherwise stay for ever. */
  async #doChores(): Promise<void> {
    this.#standIn.takeNotices().forEach(report);
    await this.#collect();
    for (const task of this.tasks.where((each) => isOpen(each) && Date.now() - each.updatedAt > taskKeptMs)) {
      const { text } = await this.tasks.read(task.id);
      await this.#save({ ...task, state: "failed" }, { ...text, status: note("Nothing became of it for a week.") });
    }
    await this.tasks.sweep();
  }

  async #save(task: TaskRecord, text: TaskText): Promise<TaskRecord> {
    const record = { ...task, updatedAt: Date.now() };
    await this.tasks.save(record, { ...text, history: text.history.slice(-longestHistory) });
    this.changes.emit(record.id);
    if (record.question && record.agent && !isOpen(record)) {
      const question = { id: record.question, from: { ...this.#standIn.profile, id: record.agent } };
      await this.#standIn.end(question, { ending: "silence" });
    }
    return record;
  }
}

function progressOf({ recipients: [recipient] }: Sent): Pick<TaskRecord, "state"> & Pick<TaskText, "status"> {
  if (!recipient?.obstacle) return { state: "working" };
  return { state: "submitted", status: note(`It is stored, but does not wake the agent now: ${recipient.obstacle}.`) };
}
