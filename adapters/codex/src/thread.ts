import type { TurnEnd } from "@bridge-harness/core";
import type { Status } from "@bridge-harness/kit";
import { hasCode } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { Daemon } from "./daemon.ts";
import { limitIn } from "./limit.ts";
import { namespace, ownPrompt } from "./names.ts";
import { partsOf } from "./parts.ts";

export interface ThreadState {
  readonly thread: {
    readonly ephemeral: boolean;
    /** Set for a subagent. */
    readonly parentThreadId?: string | null;
    readonly historyMode?: string;
    /** Its rollout file. */
    readonly path?: string | null;
    readonly environments?: readonly { readonly runtimeWorkspaceRoots?: readonly string[] }[] | null;
    readonly status: { readonly type: string; readonly activeFlags?: readonly string[] };
  };
  /** An open terminal marks each turn as read when it ends. */
  readonly readState?: { readonly firstUnread?: unknown } | null;
}

/** Something that has entered the conversation. */
export interface Item {
  readonly id: string;
  readonly type: string;
  readonly clientId?: string | null;
  readonly output?: unknown;
  readonly turnId?: string;
}

export interface Turn {
  readonly id: string;
  /** `inProgress`, `completed`, `failed` or `interrupted`. */
  readonly status: string;
}

const ThreadState: z.ZodMiniType<ThreadState> = z.object({
  thread: z.object({
    ephemeral: z.boolean(),
    parentThreadId: z.nullish(z.string()),
    historyMode: z.optional(z.string()),
    path: z.nullish(z.string()),
    environments: z.nullish(z.array(z.object({ runtimeWorkspaceRoots: z.optional(z.array(z.string())) }))),
    status: z.object({ type: z.string(), activeFlags: z.optional(z.array(z.string())) }),
  }),
  readState: z.nullish(z.object({ firstUnread: z.optional(z.unknown()) })),
});
const Item = z.object({
  id: z.string(),
  type: z.string(),
  clientId: z.nullish(z.string()),
  output: z.optional(z.unknown()),
});
const Items = z.object({
  data: z.array(z.object({ item: Item, turnId: z.optional(z.string()) })),
  nextCursor: z.nullish(z.string()),
});
const Turns = z.object({
  data: z.array(z.object({ id: z.string(), status: z.string(), completedAt: z.nullish(z.number()) })),
});
const Summaries = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      items: z.array(z.object({ type: z.string(), text: z.optional(z.string()) })),
      error: z.nullish(z.object({ message: z.string(), codexErrorInfo: z.optional(z.unknown()) })),
    }),
  ),
});
const Commands = z.object({ data: z.array(z.object({ processId: z.string() })) });
const Started = z.object({ turn: z.object({ id: z.string() }) });
const Config = z.object({ config: z.object({ thread_unload_delay_secs: z.nullish(z.number()) }) });

const defaultUnloadSeconds = 60;
/** More turns than can end between two looks at a thread. */
const recentTurns = 8;

export function readThread(daemon: Daemon, threadId: string): Promise<ThreadState> {
  return daemon.call("thread/read", { threadId }, ThreadState);
}

export function statusOf({ thread: { status } }: ThreadState): Status {
  if (status.type !== "active") return "idle";
  return status.activeFlags?.length ? "waiting" : "busy";
}

export function isPersonsPrompt({ type, clientId }: Item): boolean {
  return type === "userMessage" && !clientId?.startsWith(ownPrompt);
}

/** One conversation in the daemon. Mail enters it as a tool's output, the least privileged place that Codex has. */
export class Thread {
  readonly daemon: Daemon;
  readonly id: string;
  #newestItem: string | undefined;

  constructor(daemon: Daemon, id: string) {
    this.daemon = daemon;
    this.id = id;
  }

  read(): Promise<ThreadState> {
    return readThread(this.daemon, this.id);
  }

  /** Puts mail into the history, and starts nothing. */
  async record(text: string): Promise<void> {
    const items = partsOf(text).map((output) => ({ type: "function_call_output", namespace, name: "read", output }));
    await this.daemon.call("thread/inject_items", { threadId: this.id, items }, z.unknown());
  }

  /** Starts a turn with a line that the person sees, and gives its id. During a turn it would cut the model off. */
  async prompt(text: string, key: string): Promise<string> {
    const input = [{ type: "text", text, text_elements: [] }];
    const turn = { threadId: this.id, input, clientUserMessageId: ownPrompt + key };
    return (await this.daemon.call("turn/start", turn, Started)).turn.id;
  }

  /** Queues mail for the running turn's next model request. Esc drops it without a word. */
  async steer(text: string): Promise<void> {
    for (const output of partsOf(text)) {
      const toolOutput = { namespace, name: "read", output };
      await this.daemon.call("turn/start", { threadId: this.id, input: [], toolOutput }, Started);
    }
  }

  /** The items since the last call, oldest first. With `skip`, it only marks the place. */
  async newItems({ skip }: { readonly skip?: boolean } = {}): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | null | undefined;
    do {
      const page = await this.#list("thread/items/list", { cursor, limit: cursor ? 25 : 1 }, Items);
      const found = page?.data.map(({ item, turnId }) => ({ ...item, turnId })) ?? [];
      const known = found.findIndex(({ id }) => id === this.#newestItem);
      items.push(...(known < 0 ? found : found.slice(0, known)));
      cursor = known < 0 && !skip ? page?.nextCursor : undefined;
    } while (cursor);
    this.#newestItem = items[0]?.id ?? this.#newestItem;
    return items.reverse();
  }

  /** The latest turns that came after this one, oldest first. */
  async turnsAfter(id?: string): Promise<Turn[]> {
    const page = await this.#list("thread/turns/list", { limit: recentTurns, itemsView: "notLoaded" }, Turns);
    // Around its start and its failure, a running turn is listed as interrupted, but with no time of completion.
    const turns = (page?.data ?? []).toReversed().map(({ id, status, completedAt }) => ({
      id,
      status: status === "interrupted" && completedAt === null ? "inProgress" : status,
    }));
    return turns.slice(turns.findIndex((turn) => turn.id === id) + 1);
  }

  async endOf({ id, status }: Turn): Promise<TurnEnd> {
    const page = await this.#list("thread/turns/list", { limit: recentTurns, itemsView: "summary" }, Summaries);
    const turn = page?.data.find((each) => each.id === id);
    if (turn?.error?.codexErrorInfo === "usageLimitExceeded")
      return { failure: turn.error.message, limit: await limitIn((await this.read()).thread.path) };
    if (status === "failed") return { failure: turn?.error?.message ?? "Codex gave no cause" };
    return { words: turn?.items.findLast(({ type }) => type === "agentMessage")?.text };
  }

  /** The ids of the shell commands that are running, for any turn. */
  async commands(): Promise<string[]> {
    const page = await this.#list("thread/backgroundTerminals/list", {}, Commands);
    return page?.data.map(({ processId }) => processId) ?? [];
  }

  /** Stops the running turn. Codex lets its commands run on, so each that is not in `spared` is ended too. */
  async interrupt(turnId: string, spared: readonly string[]): Promise<void> {
    const threadId = this.id;
    await this.daemon.call("turn/interrupt", { threadId, turnId }, z.unknown());
    for (const processId of await this.commands()) {
      if (spared.includes(processId)) continue;
      await this.daemon.call("thread/backgroundTerminals/terminate", { threadId, processId }, z.unknown());
    }
  }

  /** How long the daemon keeps a thread loaded after its terminal has closed. */
  async unloadMs(): Promise<number> {
    const { config } = await this.daemon.call("config/read", {}, Config);
    return (config.thread_unload_delay_secs ?? defaultUnloadSeconds) * 1000;
  }

  /** Codex refuses to list a thread that has had no turn yet. */
  async #list<T>(method: string, params: object, schema: z.ZodMiniType<T>): Promise<T | undefined> {
    try {
      return await this.daemon.call(method, { threadId: this.id, sortDirection: "desc", ...params }, schema);
    } catch (error) {
      if (hasCode(error, "NOT_SUPPORTED") || /not materialized/.test(String(error))) return undefined;
      throw error;
    }
  }
}
