import { hasCode } from "@bridge-harness/core";
import type { Status } from "@bridge-harness/kit";
import * as z from "zod/mini";
import type { Daemon } from "./daemon.ts";
import { namespace } from "./names.ts";
import { partsOf } from "./parts.ts";

export interface ThreadState {
  readonly thread: {
    readonly ephemeral: boolean;
    /** Set for a subagent. */
    readonly parentThreadId?: string | null;
    readonly historyMode?: string;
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
}

const ThreadState: z.ZodMiniType<ThreadState> = z.object({
  thread: z.object({
    ephemeral: z.boolean(),
    parentThreadId: z.nullish(z.string()),
    historyMode: z.optional(z.string()),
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
const Items = z.object({ data: z.array(z.object({ item: Item })), nextCursor: z.nullish(z.string()) });
const Turns = z.object({ data: z.array(z.object({ id: z.string(), status: z.string() })) });
const Started = z.object({ turn: z.object({ id: z.string() }) });
const Config = z.object({ config: z.object({ thread_unload_delay_secs: z.nullish(z.number()) }) });

const defaultUnloadSeconds = 60;
const ownPrompt = "bridge-harness:";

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
      const found = page?.data.map(({ item }) => item) ?? [];
      const known = found.findIndex(({ id }) => id === this.#newestItem);
      items.push(...(known < 0 ? found : found.slice(0, known)));
      cursor = known < 0 && !skip ? page?.nextCursor : undefined;
    } while (cursor);
    this.#newestItem = items[0]?.id ?? this.#newestItem;
    return items.reverse();
  }

  async lastTurn(): Promise<{ readonly id: string; readonly status: string } | undefined> {
    return (await this.#list("thread/turns/list", { limit: 1, itemsView: "notLoaded" }, Turns))?.data[0];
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
