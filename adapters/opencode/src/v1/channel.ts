import { BroadcastChannel } from "node:worker_threads";
import * as z from "zod/mini";

export type Note =
  /** From the interface: the session on screen, which the home screen lacks, and how OpenCode was started. */
  | { type: "view"; directory: string; session?: string; agent?: string; model?: string }
  /** From the server. `hello` asks for the view again. */
  | { type: "hello" }
  | { type: "show"; session: string }
  | { type: "warn"; message: string };

const optional = z.optional(z.string());
const note: z.ZodMiniType<Note> = z.union([
  z.object({ type: z.literal("view"), directory: z.string(), session: optional, agent: optional, model: optional }),
  z.object({ type: z.literal("hello") }),
  z.object({ type: z.literal("show"), session: z.string() }),
  z.object({ type: z.literal("warn"), message: z.string() }),
]);

export interface Channel {
  post(note: Note): void;
  close(): void;
}

/** OpenCode's interface and its server are two threads of one process. This reaches the other, and nobody outside. */
export function openChannel(hear: (note: Note) => void): Channel {
  const channel = new BroadcastChannel("bridge-harness");
  channel.onmessage = (event) => {
    const heard = z.object({ data: note }).safeParse(event);
    if (heard.success) hear(heard.data.data);
  };
  return { post: (sent) => channel.postMessage(sent), close: () => channel.close() };
}
