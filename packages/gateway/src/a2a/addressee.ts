import type { Bridge, Message } from "@bridge-harness/core/internal";
import { isOpen, type TaskRecord } from "./store.ts";

/** People and commands are offline between one command and the next, and name no message when they answer. */
export const occasionalHosts: readonly string[] = ["human", "cli"];

/** The open tasks that mail from the bridge ends, or that it only concerns. If it is `unclear`, it may reach none of them. */
export interface Addressees {
  readonly bearing: "ends" | "concerns" | "unclear";
  readonly tasks: readonly TaskRecord[];
}

/** All callers share one name on the bridge, so this is what keeps one caller's answer from another. */
export async function addresseesOf(message: Message, all: readonly TaskRecord[], bridge: Bridge): Promise<Addressees> {
  const { kind, from, replyTo, answers, parts, thread } = message;
  const own = all.filter(({ agent }) => kind === "notice" || agent === from.id);
  const open = own.filter(isOpen);
  const named = replyTo ?? (typeof parts?.about === "string" ? parts.about : undefined);
  const byId = own.filter(({ sent }) => named && sent?.includes(named));
  if (byId.length > 0) return { bearing: replyTo ? "ends" : "concerns", tasks: byId.filter(isOpen) };
  // A host that reports its turns serves one context in each, and its mail is in that one's thread.
  if (named || kind === "notice" || (thread && answers?.length === 0)) {
    return { bearing: "concerns", tasks: open.filter((task) => task.thread === thread).slice(0, 1) };
  }

  const isAnswered = ({ sent = [] }: TaskRecord): boolean => sent.some((id) => answers?.includes(id));
  const read = open.length > 1 ? await thoseRead(open, bridge) : [];
  const known = open.filter((task) => isAnswered(task) || read.includes(task));
  // What it answers may all have ended. That makes it no mail for the next caller in line.
  const candidates = known.length > 0 || answers?.length ? known : open;
  const readers = new Set(candidates.map(({ id, contextId }) => (kind === "question" ? id : contextId)));
  if (readers.size > 1) return { bearing: "unclear", tasks: candidates };
  const isPlain = kind === "message" && !answers && occasionalHosts.includes(from.host);
  const ended = isPlain ? candidates : candidates.filter(isAnswered);
  return ended.length > 0 ? { bearing: "ends", tasks: ended } : { bearing: "concerns", tasks: candidates.slice(0, 1) };
}

async function thoseRead(tasks: readonly TaskRecord[], bridge: Bridge): Promise<TaskRecord[]> {
  const deliveries = await bridge.deliveriesOf(
    tasks.map(({ sent: [id = "-"] = [], agent = "" }) => ({
      id,
      to: { type: "agent", id: agent, name: agent },
      expiresAt: Number.POSITIVE_INFINITY,
    })),
  );
  return tasks.filter((_, index) => deliveries[index]?.state !== "stored");
}
