import { on } from "node:events";
import {
  type AgentCard,
  type CancelTaskRequest,
  type GetTaskRequest,
  type ListTasksRequest,
  type ListTasksResponse,
  type Message,
  Role,
  type SendMessageRequest,
  type StreamResponse,
  type SubscribeToTaskRequest,
  type Task,
  TaskState,
} from "@a2a-js/sdk";
import {
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import { type Attachments, messageOf } from "@bridge-harness/core";
import { hasCode, quote } from "@bridge-harness/system";
import type { Desk } from "./desk.ts";
import { isUnderWay, toParts } from "./parts.ts";
import { isOpen, newestFirst, type Said, type TaskRecord, type TaskVersion } from "./store.ts";

const states: Record<TaskRecord["state"], TaskState> = {
  submitted: TaskState.TASK_STATE_SUBMITTED,
  working: TaskState.TASK_STATE_WORKING,
  "input-required": TaskState.TASK_STATE_INPUT_REQUIRED,
  completed: TaskState.TASK_STATE_COMPLETED,
  failed: TaskState.TASK_STATE_FAILED,
  canceled: TaskState.TASK_STATE_CANCELED,
};

const callersFaults = ["INVALID_INPUT", "MESSAGE_TOO_LARGE", "ATTACHMENT_TOO_LARGE", "TOO_MANY_ATTACHMENTS"];
const longestId = 256;

function noPush(): never {
  throw new PushNotificationNotSupportedError("The gateway calls no URL. Use SubscribeToTask or GetTask.");
}

function checkLength(historyLength = 0): void {
  if (!(Number.isInteger(historyLength) && historyLength >= 0)) {
    throw new RequestMalformedError("historyLength must be a whole number, and not below 0.");
  }
}

export interface Exchange {
  readonly desk: Desk;
  readonly files: Attachments;
  readonly address: string;
  readonly card: AgentCard;
  /** Aborts when the caller has gone. */
  readonly signal: AbortSignal;
  /** Calls `listener` once the whole response has been written. */
  onResponded(listener: () => void): void;
}

/**
 * A2A's operations, for one HTTP request to one exposed address. The SDK's own handler ties a task to a function that
 * runs in this process, and so could not carry one on after a restart.
 */
export class Handler implements A2ARequestHandler {
  readonly createTaskPushNotificationConfig: () => never = noPush;
  readonly getTaskPushNotificationConfig: () => never = noPush;
  readonly listTaskPushNotificationConfigs: () => never = noPush;
  readonly deleteTaskPushNotificationConfig: () => never = noPush;
  readonly #exchange: Exchange;

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
  }

  async getAgentCard(): Promise<AgentCard> {
    return this.#exchange.card;
  }

  async getAuthenticatedExtendedAgentCard(): Promise<AgentCard> {
    throw new UnsupportedOperationError("There is no extended card.");
  }

  async sendMessage(request: SendMessageRequest): Promise<Task> {
    const { returnImmediately = false, historyLength } = request.configuration ?? {};
    const { id } = await this.#accept(request, returnImmediately);
    for await (const task of this.#versions(id, historyLength)) if (returnImmediately || !isUnderWay(task)) return task;
    throw new TaskNotFoundError();
  }

  async *sendMessageStream(request: SendMessageRequest): AsyncGenerator<StreamResponse, void, undefined> {
    const { id } = await this.#accept(request, false);
    yield* this.#updates(id, request.configuration?.historyLength, isUnderWay);
  }

  async *resubscribe({ id }: SubscribeToTaskRequest): AsyncGenerator<StreamResponse, void, undefined> {
    if (!isOpen(this.#find(id))) throw new UnsupportedOperationError("This task has ended. Use GetTask.");
    yield* this.#updates(id, undefined, (task) => isUnderWay(task) || task.status?.state === states["input-required"]);
  }

  async getTask({ id, historyLength }: GetTaskRequest): Promise<Task> {
    checkLength(historyLength);
    return this.#view(await this.#read(this.#find(id)), historyLength, this.#exchange.files);
  }

  async cancelTask({ id }: CancelTaskRequest): Promise<Task> {
    return this.#view(await this.#read(await this.#exchange.desk.cancel(this.#find(id).id)));
  }

  /** A page's token is the time and the id of the last task before it. */
  async listTasks(request: ListTasksRequest): Promise<ListTasksResponse> {
    const { contextId, status, pageSize = 50, pageToken, historyLength, statusTimestampAfter } = request;
    const since = statusTimestampAfter ? Date.parse(statusTimestampAfter) : 0;
    const [, time, id = ""] = /^(\d+)_(.+)$/.exec(pageToken) ?? [];
    checkLength(historyLength);
    if (!(Number.isInteger(pageSize) && pageSize >= 1 && pageSize <= 100))
      throw new RequestMalformedError("pageSize must be from 1 to 100.");
    if (Number.isNaN(since)) throw new RequestMalformedError("statusTimestampAfter must be an ISO 8601 time.");
    if (pageToken && !time) throw new RequestMalformedError("pageToken must be a nextPageToken from this list.");
    if (status === TaskState.UNRECOGNIZED) throw new RequestMalformedError("status must be a TaskState.");
    const all = this.#exchange.desk.tasks.where(
      (task) =>
        task.address === this.#exchange.address &&
        (!contextId || task.contextId === contextId) &&
        (!status || states[task.state] === status) &&
        task.updatedAt >= since,
    );
    const rest = all.filter((task) => !time || newestFirst({ updatedAt: Number(time), id }, task) < 0);
    const tasks = await Promise.all(
      rest.slice(0, pageSize).map(async (task) => this.#view(await this.#read(task), historyLength)),
    );
    const last = rest.length > pageSize ? rest[pageSize - 1] : undefined;
    return {
      tasks: request.includeArtifacts ? tasks : tasks.map((task) => ({ ...task, artifacts: [] })),
      nextPageToken: last ? `${last.updatedAt}_${last.id}` : "",
      pageSize,
      totalSize: all.length,
    };
  }

  #read({ id }: TaskRecord): Promise<TaskVersion> {
    return this.#exchange.desk.read(id);
  }

  #find(id: string): TaskRecord {
    if (!id) throw new RequestMalformedError("The id of a task is required.");
    const task = this.#exchange.desk.tasks.get(id);
    if (task?.address === this.#exchange.address) return task;
    throw new TaskNotFoundError(`There is no task ${quote(id)} at this agent.`);
  }

  async #accept({ message, configuration }: SendMessageRequest, mayWait: boolean): Promise<TaskRecord> {
    const { desk, address, onResponded } = this.#exchange;
    if (configuration?.taskPushNotificationConfig) noPush();
    if (!message?.messageId) throw new RequestMalformedError("A message with a messageId is required.");
    checkLength(configuration?.historyLength);
    const { messageId, taskId, contextId, role } = message;
    if (role !== Role.ROLE_USER) throw new RequestMalformedError("A caller's message has the role ROLE_USER.");
    if (Math.max(messageId.length, contextId.length) > longestId) {
      throw new RequestMalformedError(`A messageId or contextId has at most ${longestId} characters.`);
    }
    if (taskId && (contextId || this.#find(taskId).contextId) !== this.#find(taskId).contextId) {
      throw new RequestMalformedError("The contextId is not that of the task.");
    }
    const task = await (taskId ? desk.add(taskId, message) : desk.begin(address, message, mayWait)).catch(
      (error: unknown) => {
        throw callersFaults.some((code) => hasCode(error, code)) ? new RequestMalformedError(messageOf(error)) : error;
      },
    );
    onResponded(() => desk.told(task.id));
    return task;
  }

  /** The task as it is, and again after each change, until the caller goes. */
  async *#versions(id: string, historyLength: number | undefined): AsyncGenerator<Task> {
    const { desk, files, signal } = this.#exchange;
    const changes: AsyncIterableIterator<TaskVersion[]> = on(desk.changes, id, { signal });
    try {
      const first = await desk.read(id);
      yield await this.#view(first, historyLength, files);
      for await (const [version] of changes) {
        if (version && version.record.updatedAt > first.record.updatedAt)
          yield await this.#view(version, historyLength, files);
      }
    } finally {
      await changes.return?.();
    }
  }

  /** A task that has already ended still gets its events, for a client that looks only at those. */
  async *#updates(
    id: string,
    historyLength: number | undefined,
    goesOn: (task: Task) => boolean,
  ): AsyncGenerator<StreamResponse> {
    let isFirst = true;
    for await (const task of this.#versions(id, historyLength)) {
      const about = { taskId: id, contextId: task.contextId, metadata: undefined };
      if (isFirst) yield { payload: { $case: "task", value: task } };
      for (const artifact of task.artifacts) {
        yield { payload: { $case: "artifactUpdate", value: { ...about, artifact, append: false, lastChunk: true } } };
      }
      const isLast = !goesOn(task);
      if (!isFirst || isLast) yield { payload: { $case: "statusUpdate", value: { ...about, status: task.status } } };
      if (isLast) return;
      isFirst = false;
    }
  }

  async #view({ record, text }: TaskVersion, historyLength = Infinity, files?: Attachments): Promise<Task> {
    const { id, contextId } = record;
    const { history, status, result } = text;
    const common = { metadata: undefined, extensions: [] };
    const asMessage = async (said: Said, withFiles?: Attachments): Promise<Message> => ({
      ...common,
      messageId: said.id,
      taskId: id,
      contextId,
      role: said.by === "caller" ? Role.ROLE_USER : Role.ROLE_AGENT,
      parts: await toParts(said, withFiles),
      referenceTaskIds: [],
    });
    const answer = { ...common, name: "answer", description: "" };
    return {
      id,
      contextId,
      status: {
        state: states[record.state],
        message: status && (await asMessage(status, files)),
        timestamp: new Date(record.updatedAt).toISOString(),
      },
      artifacts: result ? [{ ...answer, artifactId: result.id, parts: await toParts(result, files) }] : [],
      history: await Promise.all(
        history.slice(Math.max(0, history.length - historyLength)).map((said) => asMessage(said)),
      ),
      metadata: undefined,
    };
  }
}
