import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { attachmentSchema } from "@bridge-harness/core/internal";
import { hasCode } from "@bridge-harness/system";
import { saveFile } from "@bridge-harness/system/files";
import * as z from "zod/mini";
import { mostTasks, taskKeptMs } from "../limits.ts";
import { report } from "../site.ts";
import type { Words } from "./parts.ts";

/** All of a task but its text, and so small enough to keep in memory. */
export interface TaskRecord {
  readonly id: string;
  readonly contextId: string;
  /** The exposed address that it was sent to. */
  readonly address: string;
  readonly state: "submitted" | "working" | "input-required" | "completed" | "failed" | "canceled";
  readonly updatedAt: number;
  /** Of the message that began it. */
  readonly digest: string;
  /** The id of the agent that has it. */
  readonly agent?: string;
  readonly thread?: string;
  /** The request on the bridge whose ending ends it. */
  readonly request?: string;
  /** The ids on the bridge of the caller's messages. A model may give its result as the reply to any of them. */
  readonly sent?: readonly string[];
  /** About the last of those, which is saved before it is sent, so that a retry never makes a second. */
  readonly latest?: { readonly digest: string; readonly replyTo?: string; readonly unsent?: boolean };
  /** The call that began it has had no response. A retry of that call gets this task even once it has ended. */
  readonly untold?: boolean;
  /** The agent's latest message named no request. It becomes the result unless a reply follows soon. */
  readonly provisional?: boolean;
  /** The agent's question, while that waits for the caller. */
  readonly question?: string;
  /** The agent's latest message, from which the caller's next one carries on. */
  readonly last?: { readonly id: string; readonly hops: number; readonly chain?: string };
}

export interface Said extends Words {
  readonly id: string;
  readonly by: "caller" | "agent";
}

export interface TaskText {
  readonly history: readonly Said[];
  /** Why it is in its state. */
  readonly status?: Said;
  readonly result?: Said;
}

/** A task as it was at one moment. */
export interface TaskVersion {
  readonly record: TaskRecord;
  readonly text: TaskText;
}

export const isOpen = ({ state }: TaskRecord): boolean => !["completed", "failed", "canceled"].includes(state);

const id = z.optional(z.string());
const said = z.object({
  id: z.string(),
  by: z.enum(["caller", "agent"]),
  content: z.string(),
  data: z.optional(z.unknown()),
  attachments: z.optional(z.array(attachmentSchema)),
});
const file = z.object({
  record: z.object({
    id: z.uuid(),
    contextId: z.string(),
    address: z.string(),
    state: z.enum(["submitted", "working", "input-required", "completed", "failed", "canceled"]),
    updatedAt: z.number(),
    digest: z.string(),
    agent: id,
    thread: id,
    request: id,
    addition: id,
    sent: z.optional(z.array(z.string())),
    latest: z.optional(z.object({ digest: z.string(), replyTo: id, unsent: z.optional(z.boolean()) })),
    provisional: z.optional(z.boolean()),
    untold: z.optional(z.boolean()),
    question: id,
    last: z.optional(z.object({ id: z.string(), hops: z.int(), chain: id })),
  }),
  text: z.object({ history: z.array(said), status: z.optional(said), result: z.optional(said) }),
});

/** A gateway's tasks, one file each. Only the process that holds the gateway's name on the bridge may open it. */
export class TaskStore {
  readonly #folder: string;
  readonly #records = new Map<string, TaskRecord>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** A file that is damaged costs only its own task. */
  async open(): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    for (const name of await readdir(this.#folder)) {
      const path = join(this.#folder, name);
      // Half written, when a gateway was killed.
      if (/\.json\.\d+$/.test(name)) await rm(path);
      else {
        const found = await this.#read(path).catch(report);
        if (found) this.#records.set(found.record.id, found.record);
        else report(`the task in ${path} is damaged, and is left out.`);
      }
    }
    await this.sweep();
  }

  get(id: string): TaskRecord | undefined {
    return this.#records.get(id);
  }

  /** The one that changed last comes first. */
  where(test: (record: TaskRecord) => boolean): TaskRecord[] {
    return [...this.#records.values()].filter(test).sort(newestFirst);
  }

  /** Undefined if its file is damaged or gone. */
  read(id: string): Promise<TaskVersion | undefined> {
    return this.#read(this.#pathOf(id));
  }

  async save(record: TaskRecord, text: TaskText): Promise<void> {
    await saveFile(this.#pathOf(record.id), JSON.stringify({ record, text }));
    this.#records.set(record.id, record);
    if (this.#records.size > mostTasks) await this.sweep();
  }

  /** Removes the finished tasks that are too old, or too many. */
  async sweep(): Promise<void> {
    for (const { id, updatedAt } of this.where((record) => !isOpen(record)).reverse()) {
      if (this.#records.size <= mostTasks && Date.now() - updatedAt < taskKeptMs) return;
      await this.remove(id);
    }
  }

  async remove(id: string): Promise<void> {
    this.#records.delete(id);
    await rm(this.#pathOf(id), { force: true });
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${id}.json`);
  }

  async #read(path: string): Promise<TaskVersion | undefined> {
    try {
      const { data } = file.safeParse(JSON.parse(await readFile(path, "utf8")));
      if (!data) return undefined;
      // A file without `sent` names only the request and one later message.
      const { addition, ...record } = data.record;
      const sent = record.sent ?? [record.request ?? [], addition ?? []].flat();
      return { record: { ...record, sent }, text: data.text };
    } catch (error) {
      if (error instanceof SyntaxError || hasCode(error, "ENOENT")) return undefined;
      throw error;
    }
  }
}

export function newestFirst(a: Pick<TaskRecord, "id" | "updatedAt">, b: Pick<TaskRecord, "id" | "updatedAt">): number {
  return b.updatedAt - a.updatedAt || a.id.localeCompare(b.id);
}
