import { randomUUID } from "node:crypto";
import { within } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { Daemon } from "./daemon.ts";
import { hostPid, probeTool, server } from "./names.ts";
import { readThread } from "./thread.ts";

const Diagnostics = z.object({ process: z.object({ id: z.number() }) });
const Loaded = z.object({ data: z.array(z.string()) });

const patienceMs = 120_000;

/** A daemon may be running for other terminals while this Codex bypasses it. */
export async function isOurParent(daemon: Daemon): Promise<boolean> {
  return (await daemon.call("server/diagnostics", {}, Diagnostics)).process.id === hostPid;
}

/**
 * Codex starts a server for each thread and does not say which. So we have the daemon call every thread's server with
 * a nonce: the call that comes back to this process names its thread.
 */
export class ThreadFinder {
  readonly #nonce = randomUUID();
  readonly #found: Promise<string>;
  #resolve: (thread: string) => void = () => {};

  constructor() {
    this.#found = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  probed(input: Record<string, unknown>, meta: Record<string, unknown>): undefined {
    if (input.nonce === this.#nonce) this.called(meta);
  }

  /** A model's own call names the thread too. */
  called({ threadId }: Record<string, unknown>): void {
    if (typeof threadId === "string") this.#resolve(threadId);
  }

  /** A thread is listed only some time after its servers have started. */
  async find(daemon: Daemon): Promise<string> {
    const asked = new Set<string>();
    const ask = async (threadId: string): Promise<void> => {
      asked.add(threadId);
      if ((await readThread(daemon, threadId)).thread.ephemeral) return;
      const call = { threadId, server, tool: probeTool, arguments: { nonce: this.#nonce } };
      await daemon.call("mcpServer/tool/call", call, z.unknown());
    };
    for (let pause = 50, waited = 0; waited < patienceMs; waited += pause, pause = Math.min(pause * 1.5, 2000)) {
      const { data } = await daemon.call("thread/loaded/list", {}, Loaded);
      // Another thread's server may be stuck, so no call is waited for.
      for (const id of data) if (!asked.has(id)) ask(id).catch(() => asked.delete(id));
      const found = await within(pause, this.#found);
      if (found) return found;
    }
    return this.#found;
  }
}
